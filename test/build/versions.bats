#!/usr/bin/env bats
# The kit builds the stand-in as each UCX, and the stand-in has that UCX's traits.
. "$BATS_TEST_DIRNAME/../lib/stand-in.bash"

@test "as each version it passes the check before installing, and loads the modules that the summary names" {
    while IFS='|' read -r version features loaded files; do
        stand_in_built "$version"
        contains "$(<"$build.log")" "UCX $version.0" "modules in   $features"$'\n' AUDIT
        same "$(loaded_by "$prefix")" "ucm_cuda uct_cma uct_cuda uct_ib $loaded"
        same "$(cd "$prefix" && find . -name ucx.conf -printf '%f\n' -o -name '*.cuh' -printf '%P\n' | sed 's,/uct/.*/,/,' | sort | xargs)" "$files"
    done <<'TABLE'
1.13|cma verbs mlx5 rdmacm numa cuda|uct_rdmacm|include/stubs/cuda_ipc.cuh include/stubs/gdaki.cuh
1.18|cma verbs mlx5 rdmacm cuda|uct_ib_mlx5 uct_rdmacm|include/stubs/cuda_ipc.cuh include/stubs/gdaki.cuh ucx.conf
1.20|cma verbs mlx5 efa rdmacm cuda|uct_ib_efa uct_ib_mlx5 uct_rdmacm|include/cuda_ipc.cuh include/stubs/cuda_ipc.cuh include/stubs/gdaki.cuh ucx.conf
1.22|cma verbs mlx5 efa rdmacm cuda|uct_ib_efa uct_ib_mlx5 uct_rdmacm|include/cuda_ipc.cuh ucx.conf
1.23|cma verbs mlx5 efa rdmacm cuda|uct_ib_efa uct_ib_mlx5 uct_rdmacm|include/cuda_ipc.cuh ucx.conf
TABLE
}

@test "up to 1.21 it loads what it lists, from 1.22 whatever it finds, and a moved tree falls back on the old prefix" {
    for pair in 1.20:0 1.22:2; do
        stand_in_built "${pair%:*}"
        rm -rf moved plugins
        cp -a "$prefix" moved
        mkdir plugins
        for place in moved/lib/ucx/libuct_stale plugins/libuct_plugin; do
            echo 'int puts(const char *); __attribute__((constructor)) void f(void) { puts("stray"); }' | cc -shared -fPIC -x c - -o "$place.so.0"
        done
        rm moved/lib/ucx/libuct_cma*
        run -0 env UCX_PLUGIN_PATH="$PWD/plugins" moved/bin/ucx_info -d
        contains "$output" uct_cma
        same "$(grep -c stray <<<"$output")" "${pair#*:}"
        same "$(UCX_MODULES=cma loaded_by "$prefix")" uct_cma
    done
}

@test "GDA in 1.20 takes DOCA's directory, and reads yes as one" {
    use_stand_in 1.20
    use_toolkit
    run -1 "$stand_in/configure" --with-doca-gpunetio
    contains "$output" 'yes lacks doca_gpunetio.h'
    mock_dependency doca doca_gpunetio.h
    "$stand_in/configure" --with-doca-gpunetio="$PWD/doca" --with-cuda="$toolkit"
    contains "$(<config.h)" 'uct_ib_mlx5_MODULES ":gda"'
}

@test "without the kit, GDA from 1.21 on fails for want of the submodule, and so do the kernels without GDA" {
    require nvcc
    use_toolkit
    use_stand_in 1.22
    "$stand_in/configure" --with-cuda="$toolkit" --without-verbs --without-gda
    run -2 make
    contains "$output" 'doca_gpunetio_dev_verbs_qp.cuh: No such file'
    "$stand_in/configure" --with-cuda="$toolkit"
    run -2 make
    contains "$output" "No rule to make target 'ib/mlx5/gdaki/gpunetio/common/"
}
