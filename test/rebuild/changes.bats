#!/usr/bin/env bats
# What make and configure do again after a change, and what they keep. edits.bats tries each type of file.
. "$BATS_TEST_DIRNAME/../lib/rebuild.bash"

# Prints the files that the last build compiled.
compiled() {
    sed -n 's/^= //p' _ucx/build.log | xargs
}

@test "an edit compiles what it touches and no more, a compile error loses nothing, and no edit writes nothing" {
    own_stand_in
    echo '/* for ucp.c alone */' >source/src/ucp/private.h
    echo '#include "private.h"' >>source/src/ucp/ucp.c
    ln -s source current
    stand_in=current install_lean
    hash=$(jq .source.sha256 prefix/lib/ucx/build.json)

    echo '#error not yet' >source/src/ucp/private.h
    run -2 make install
    run -2 make install
    contains "$output" 'not yet'
    # make follows a link to the source that is pointed elsewhere.
    cp -a source other
    ln -sfn other current
    echo 'const char edited[] = "an edit";' >other/src/ucp/private.h
    run -0 make install
    lacks "$output" configur
    same "$(compiled)" libucp_la-ucp.lo
    grep -q 'an edit' prefix/lib/libucp.so prefix/lib/libucp.a
    lacks "$(jq .source.sha256 prefix/lib/ucx/build.json)" "$hash"

    touch before other/src/ucp/{ucp.c,ucp.c~,.ucp.c.swp} other/make.log
    make
    prints_nothing find _ucx -newer before
    rm current
    run -2 make install
    contains "$output" "cannot read all of UCX's source in $PWD/current"
    make uninstall
    prints_nothing find prefix ! -type d
}

@test "a changed compiler and a header that hides another reach the install, and make clean does not forget the headers" {
    own_stand_in
    mkdir first second
    write_compiler() { printf '#!/bin/sh\nexec cc -DFROM_CC=\\"%s\\" "$@"\n' "$1" >site-cc && chmod +x site-cc; }
    write_compiler old-cc
    echo '#define VENDOR "second"' >second/vendor.h
    printf '%s\n' '#include <vendor.h>' 'const char site[] = FROM_CC " " VENDOR;' >>source/src/ucp/ucp.c
    install_lean CC="$PWD/site-cc" CPPFLAGS="-I$PWD/first -I $PWD/second"
    write_compiler newer-cc
    make install
    grep -q 'newer-cc second' prefix/lib/libucp.so
    echo '#define VENDOR "first"' >first/vendor.h
    make install
    grep -q 'newer-cc first' prefix/lib/libucp.so
    make clean
    echo '#define NOVELTY 1' >>first/vendor.h
    calls_for_configure
}

@test "a changed library outside UCX is linked anew, and UCX's own come before those in the user's run path" {
    use_stand_in
    mkdir site
    write_library() { echo "const char site_mark[] = \"$1\";" | cc -c -fPIC -x c - -o site.o && ar rc site/libsite.a site.o; }
    for speed in enable disable; do
        write_library MARK_old
        install_lean "--$speed-fast-build" LDFLAGS="-L$PWD/site -Wl,-u,site_mark,-lsite -Wl,-rpath,$PWD/site"
        prints_nothing refresh
        write_library MARK_new
        make install
        same "$(grep -haoE "MARK_[a-z]+" prefix/lib/libuc?.so | sort -u)" MARK_new
        cp prefix/lib/libuc?.so.0 site
        lacks "$(ldd prefix/bin/ucx_info prefix/lib/ucx/*.so.0)" /site/
        rm site/*.so.0
    done
}

@test "a replaced archive and an edited profile call for configure, which keeps the build only if it comes to the same" {
    mkdir -p site/include
    export CPATH=$PWD/site/include
    use_stand_in 1.20
    tar -C "$stand_in" -czf ucx.tar.gz .
    echo 'extends = release' >'my site.conf'
    stand_in=ucx.tar.gz configure_lean --with-profile='my site.conf'
    mv ucx.tar.gz old.tar.gz
    prints_nothing refresh

    use_stand_in 1.22
    tar -C "$stand_in" -czf ucx.tar.gz .
    calls_for_configure
    mv ucx.tar.gz new.tar.gz
    echo --enable-mt >>'my site.conf'
    calls_for_configure
    mv new.tar.gz ucx.tar.gz
    make install
    same "$(pkg prefix --modversion ucx) $(pkg prefix --variable=multi_thread ucx)" '1.22.0 yes'

    stand_in=ucx.tar.gz run -0 configure_lean --with-profile='my site.conf'
    contains "$output" 'knem_io.h not found'
    [[ -e _ucx/obj/built ]]
    mock_dependency site knem_io.h
    stand_in=ucx.tar.gz run -0 configure_lean --with-profile='my site.conf'
    contains "$output" 'modules in   cma knem'
    [[ ! -e _ucx/obj/built ]]
}

@test "after the UCX under --with-ucx is upgraded, its new version is described, and a copy follows its programs too" {
    conda_ucx 1.20.1
    cp -a "$conda" ucx
    mkdir place copy
    overlay=("$kit/configure" --quiet "$known_answers" NVCC=false --disable-audit --with-ucx=../ucx)
    env -C copy "${overlay[@]}" --prefix="$PWD/copy/prefix" --enable-ucx-copy
    (cd copy && prints_nothing refresh)
    touch ucx/bin/ucx_novelty
    (cd copy && calls_for_configure)

    env -C place "${overlay[@]}" --prefix="$PWD/ucx"
    make -C place install
    run -0 make -C place install
    lacks "$output" STAGE
    make -C place uninstall

    conda_ucx 1.22.0
    rm -r ucx
    cp -a "$conda" ucx
    make -C place install
    same "$(pkg ucx --modversion ucx)" 1.22.0
    prints_nothing find ucx/include/stubs -name "*.cuh"
}
