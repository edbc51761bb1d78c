#!/usr/bin/env bats
# --with-soname-suffix and --enable-module-deepbind, on the stand-in.
. "$BATS_TEST_DIRNAME/../lib/stand-in.bash"

# Sets $prefix.
use_private_ucx() {
    use_release
    use_stand_in 1.23
    once builds/private-sonames install_stand_in --with-soname-suffix=nixl --enable-module-deepbind --without-cuda NVCC=false
    prefix=$scratch/builds/private-sonames/prefix
}

@test "with private sonames UCX installs, loads its modules, and passes verify, show, which and abi" {
    use_private_ucx
    same "$(loaded_by "$prefix")" 'uct_cma uct_ib uct_ib_efa uct_ib_mlx5 uct_rdmacm'
    contains "$("$prefix/bin/ucx_info")" --enable-module-deepbind
    "$audit" verify --strict --modules cma,mlx5,rc "$prefix"
    same "$(fact "$prefix" '[.version, .modules[0]]')" '["1.23.0","cma"]'
    run -0 "$audit" which --strict "$prefix/bin/ucx_info" --expect "$prefix"
    contains "$output" libuc{p,t_cma,t_ib_mlx5}-nixl.so.0
    "$audit" abi "$prefix" "$prefix"
    private=$prefix
    stand_in_built 1.22
    run -1 "$audit" abi "$prefix" "$private"
    contains "$output" "the soname changed from libucp.so.0 to 'libucp-nixl.so.0'"
}

@test "each .pc file and CMake target links the private libraries, shared and static" {
    use_private_ucx
    run -0 "$kit/test/link-each-target" "$prefix"
    contains "$output" ucx-{ucs,cma,ib-mlx5}.pc ucx::{ucp,ucm,ucs_static,ib_mlx5_static}
    contains "$(readelf -d each-target/ucp)" libucp-nixl.so.0
}

@test "an overlay learns the suffix from the UCX below it" {
    use_private_ucx
    install_overlay "$prefix" --disable-audit NVCC=false
    contains "$(pkg prefix --variable=rpath_flags ucx)" -lucp-nixl
    cmake -S "$cases/each-target" -B each-target -Ducx_DIR="$PWD/prefix/lib/cmake/ucx" -DWRITER="$kit/test/link-each-target"
    cmake --build each-target --target ucp
    contains "$(readelf -d each-target/ucp)" libucp-nixl.so.0
}

@test "ucx-tune takes the UCX in LD_LIBRARY_PATH, whatever its sonames" {
    use_release
    mkdir private
    cp "$prefix/lib/libucp.so.0" private/libucp-nixl.so.0
    LD_DEBUG=files LD_LIBRARY_PATH=$PWD/private:/nonexistent run "$prefix/bin/ucx-tune" --seconds 1
    contains "$output" "calling init: $PWD/private/libucp-nixl.so.0"
    LD_DEBUG=files LD_LIBRARY_PATH=$PWD/private:$prefix/lib run "$prefix/bin/ucx-tune" --seconds 1
    lacks "$output" libucp-nixl
}
