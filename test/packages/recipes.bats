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

@test "an installed UCX with private sonames and AVX gives RPMs and debs that state its level, and no conda package" {
    use_release
    use_stand_in 1.23
    mkdir installed
    (cd installed && install_stand_in "${private_sonames[@]}" --enable-optimizations --without-{cuda,verbs} --disable-audit NVCC=false)
    PATH=${audit%/*}:$PATH "$kit/configure" "$known_answers" --with-ucx=installed/prefix --enable-audit=external NVCC=false
    for format in rpm deb; do
        PATH=${audit%/*}:$PATH hastily "$PWD/home" make "$format" UCX_LICENSE="$kit/LICENSE"
    done
    contains "$(rpm -qpi packages/ucx-nixl-1*."$(uname -m)".rpm)" 'level x86-64-v3'
    contains "$(dpkg-deb --field packages/libucx0-nixl_*.deb Description)" 'level x86-64-v3'
    run -2 make conda UCX_LICENSE="$kit/LICENSE"
    contains "$output" 'private sonames'
}
