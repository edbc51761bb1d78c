#!/usr/bin/env bats
# The kit builds the stand-in as each UCX.
. "$BATS_TEST_DIRNAME/../lib/stand-in.bash"

@test "as each version it passes the check before installing, and loads the modules that the summary names" {
    while IFS='|' read -r version features loaded files; do
        stand_in_built "$version"
        contains "$(<"$build.log")" "UCX $version.0" "modules in   $features"$'\n' AUDIT
        same "$(loaded_by "$prefix")" "ucm_cuda uct_cma uct_cuda uct_ib $loaded"
        same "$(cd "$prefix" && find . -name ucx.conf -printf '%f\n' -o -name '*.cuh' -printf '%P\n' | sed 's,/uct/.*/,/,' | sort | xargs)" "$files"
    done <<'TABLE'
1.13|cma verbs mlx5 rdmacm numa cuda|uct_rdmacm|include/stubs/cuda_ipc.cuh include/stubs/gdaki.cuh
1.20|cma verbs mlx5 efa rdmacm cuda|uct_ib_efa uct_ib_mlx5 uct_rdmacm|include/cuda_ipc.cuh include/stubs/cuda_ipc.cuh include/stubs/gdaki.cuh ucx.conf
1.22|cma verbs mlx5 efa rdmacm cuda|uct_ib_efa uct_ib_mlx5 uct_rdmacm|include/cuda_ipc.cuh ucx.conf
TABLE
}
