#!/usr/bin/env bats
# What --with-ucx=PREFIX finds out about an installed UCX, and what it installs for it.
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

fingerprint() {
    (cd "$1" && find . -printf '%p %y %m %l\n' | sort && find . -type f -print0 | sort -z | xargs -0 cat | sha256sum)
}

@test "beside an install, only stubs, metadata and tools are installed" {
    use_overlay 1.20.0
    prints_nothing find "$prefix" -name 'libuc*' -o -name ucp.h -o -name ucx_info
    [[ -x $prefix/bin/ucx-audit && ! -e $conda/include/stubs ]]
    same "$(pkg "$prefix" --modversion ucx) $(pkg "$prefix" --variable=profile ucx) $(pkg "$prefix" --variable=multi_thread ucx)" '1.20.0 release yes'
    same "$(pkg "$prefix" --variable=modules ucx)" "$(fact "$conda" '.modules | join(" ")')"
    contains "$(make -C "$build" installcheck)" 'UCX 1.20.0: '
}

@test "1.22.0's broken Requires are repaired" {
    use_overlay 1.22.0
    run -1 pkg "$conda" --exists ucx-ib-mlx5-gda
    contains "$(pkg "$prefix" --static --libs ucx-ib-mlx5-gda)" -luct_ib_mlx5_gda '-luct_ib_mlx5 '
}

@test "a multiarch install takes an overlay in place, and uninstall restores it" {
    use_debian
    use_release
    cp -a "$debian/usr" ucx
    before=$(fingerprint ucx)
    mkdir build
    cd build
    "$kit/configure" --with-ucx=../ucx --prefix="$BATS_TEST_TMPDIR/ucx" --disable-audit
    make install
    make install installcheck
    contains "$(cat ../ucx/lib/*-linux-gnu/pkgconfig/ucx.pc)" profile=mixed multi_thread=yes
    # Debian's libraries have no run path, and outside /usr would load the system's.
    "$audit" verify ../ucx --library-path ../ucx/lib/*-linux-gnu
    make uninstall
    make uninstall
    same "$(fingerprint ../ucx)" "$before"
}

@test "configure reads the same build options as ucx-audit, also where BOLT has renamed the constant data" {
    use_release
    use_debian
    conda_ucx 1.13.1
    mkdir bolted
    cp -a "$prefix"/{include,lib} bolted
    for name in ucs uct ucp; do
        objcopy --rename-section .rodata=.bolt.org.rodata "bolted/lib/lib$name.so.0.0.0"
    done
    mkdir -p static/lib
    cp -a "$prefix/include" static
    cp -a "$prefix"/lib/{*.a,pkgconfig} static/lib
    for libdir in "$PWD"/{bolted,static}/lib "$conda/lib" "$debian"/usr/lib/*-linux-gnu; do
        "$kit/scripts/configure/describe-installed" ucx_work=. ucx_from_prefix="${libdir%/lib*}" ucx_from_libdir="$libdir" ucx_shared=yes READELF=readelf
        same "$(switches_in <installed/config.h)" "$(switches_of "${libdir%/lib*}")"
    done
}

@test "lib64 is found, and a prefix with no UCX is refused" {
    use_release
    mkdir ucx empty
    cp -a "$prefix/include" ucx
    cp -a "$prefix/lib" ucx/lib64
    install_overlay "$PWD/ucx" --disable-audit
    contains "$(<prefix/lib/pkgconfig/ucx.pc)" multi_thread=no profile=release
    same "$(pkg "$PWD/prefix" --variable=libdir ucx)" "$PWD/ucx/lib64"
    run -1 "$kit/configure" --with-ucx=empty
    contains "$output" "lacks UCX's ucx.pc or headers"
    run -1 "$kit/configure" --with-ucx=ucx --enable-mt
    contains "$output" 'no meaning with --with-ucx'
}
