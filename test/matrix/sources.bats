#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

get_mpich() {
    # shellcheck disable=SC2016
    bash -c '. "$1/scripts/prelude.sh"; . "$kit/scripts/lib/fetch.sh"; lock_cache
        dpkg-source --no-copy -x "$(fetch_distribution mpich)" mpich' bash "$kit"
}

@test "UCX 1.12.0, which comes with a configure script, builds" {
    use_release
    once mpich get_mpich
    built 1.12.0 release --with-ucx-source="$scratch/mpich/mpich/modules/ucx" --without-verbs --without-rdmacm "$hasty"
    contains "$(<"$build.log")" 'UCX 1.12.0: '
    lacks "$(<"$build.log")" bootstrapping
}

@test "with an overlay, the ucx.pc of a UCX before 1.13 links libucm's functions too" {
    echo 'int ucm_test_events(int); int main(void) { return ucm_test_events(0); }' >ucm.c
    for version in 1.9.0 1.12.1; do
        conda_env "$version-whole" "ucx=$version"
        mkdir -p "$version/ucx" "$version/build"
        cp -a "$conda"/{include,lib} "$version/ucx"
        (cd "$version/build" && "$kit/configure" --with-ucx=../ucx --prefix="${PWD%/*}/ucx" --disable-audit && make install)
        read -ra flags < <(PKG_CONFIG_PATH=$version/ucx/lib/pkgconfig pkg-config --libs ucx)
        cc ucm.c -Wl,--as-needed "${flags[@]}" -Wl,-rpath,"$version/ucx/lib"
    done
}

@test "the CUDA modules build with conda-forge's CUDA 12, found by its layout, with no driver" {
    use_release
    conda_cuda
    CUDA_HOME=$conda built cuda release --with-cuda
    contains "$(fact "$prefix" .modules)" '"cuda"' '"ucm-cuda"'
    contains "$(ldd "$prefix/lib/ucx/libuct_cuda.so")" "$conda/targets"
}
