#!/usr/bin/env bats
# Others' option lines on the stand-in. test/matrix/recipe-packages.bats has RAPIDS', the other versions, and real UCX.
. "$BATS_TEST_DIRNAME/../lib/recipes.bash"

@test "NIXL's line gives a wheel of 1.23 with private sonames, which states its CPU level" {
    nixl_line_works 1.23 NVCC=false
}

@test "Fedora's line gives RPMs of 1.22" {
    require_namespaces
    use_stand_in 1.22
    fedora_line_works 1.22 "$stand_in" ucx-{cma,ib-mlx5,ib,rdmacm}
}
