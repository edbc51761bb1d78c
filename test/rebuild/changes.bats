#!/usr/bin/env bats
# What make and configure do again after a change, and what they keep. edits.bats tries each type of file.
. "$BATS_TEST_DIRNAME/../lib/stand-in.bash"

install_quickly() {
    install_stand_in --disable-audit --without-{cuda,verbs} "$hasty" "$@"
}

# Prints the files that the last build compiled.
compiled() {
    sed -n 's/^= //p' _ucx/build.log | xargs
}

@test "an edit compiles what it touches and no more, a compile error loses nothing, and no edit writes nothing" {
    own_stand_in
    echo '/* for ucp.c alone */' >source/src/ucp/private.h
    echo '#include "private.h"' >>source/src/ucp/ucp.c
    install_quickly
    hash=$(jq .source.sha256 prefix/lib/ucx/build.json)

    echo '#error not yet' >source/src/ucp/private.h
    run -2 make install
    run -2 make install
    contains "$output" 'not yet'
    echo 'const char edited[] = "an edit";' >source/src/ucp/private.h
    run -0 make install
    lacks "$output" configur
    same "$(compiled)" libucp_la-ucp.lo
    grep -q 'an edit' prefix/lib/libucp.so prefix/lib/libucp.a
    lacks "$(jq .source.sha256 prefix/lib/ucx/build.json)" "$hash"

    touch before source/src/ucp/{ucp.c,ucp.c~,.ucp.c.swp} source/make.log
    make
    prints_nothing find _ucx -newer before
    mv source elsewhere
    run -2 make install
    contains "$output" "cannot read all of UCX's source in $PWD/source"
    make uninstall
    prints_nothing find prefix ! -type d
}

@test "a checkout whose configure is older than its build files is bootstrapped, in our copy" {
    own_stand_in
    sed -i 's/^PATCH_VERSION=0/PATCH_VERSION=7/' source/configure.ac
    run -0 configure_stand_in --without-cuda
    contains "$output" 'UCX 1.22.7'
    grep -q '^PATCH_VERSION=0' source/configure
}

@test "so is one whose Makefile.am is put back with an old time, and a link to the source is followed anew" {
    own_stand_in
    ln -s source current
    stand_in=current install_quickly
    echo 'dist_data_DATA = LICENSE' >>source/Makefile.am
    touch -d 2001-01-01 source/Makefile.am
    make install
    [[ -f prefix/share/LICENSE ]]
    use_stand_in 1.21
    ln -sfn "$stand_in" current
    make install
    same "$(pkg prefix --modversion ucx)" 1.21.0
}

@test "a changed compiler, a header that hides another, and a header that configure tests reach the install" {
    own_stand_in
    mkdir first second
    write_compiler() { printf '#!/bin/sh\nexec cc -DFROM_CC=\\"%s\\" "$@"\n' "$1" >site-cc && chmod +x site-cc; }
    write_compiler old-cc
    echo '#define VENDOR "second"' >second/vendor.h
    printf '%s\n' '#include <vendor.h>' 'const char site[] = FROM_CC " " VENDOR;' '#if HAVE_DECL_NOVELTY' 'const char has[] = "has novelty";' '#endif' >>source/src/ucp/ucp.c
    sed -i '/^AC_OUTPUT/iAC_CHECK_DECLS([NOVELTY], [], [], [#include <vendor.h>])' source/configure.ac
    install_quickly CC="$PWD/site-cc" CPPFLAGS="-I$PWD/first -I $PWD/second"
    write_compiler newer-cc
    make install
    grep -q 'newer-cc second' prefix/lib/libucp.so
    echo '#define VENDOR "first"' >first/vendor.h
    make install
    grep -q 'newer-cc first' prefix/lib/libucp.so
    echo '#define NOVELTY 1' >>first/vendor.h
    make clean
    make install
    grep -q 'has novelty' prefix/lib/libucp.so
}

@test "a replaced archive and an edited profile reach the next install" {
    use_stand_in 1.21
    tar -C "$stand_in" -czf ucx.tar.gz .
    echo 'extends = release' >'my site.conf'
    stand_in=ucx.tar.gz install_quickly --with-profile='my site.conf'
    use_stand_in 1.22
    tar -C "$stand_in" -czf ucx.tar.gz .
    make install
    same "$(pkg prefix --modversion ucx)" 1.22.0
    rm ucx.tar.gz
    make install
    tar -C "$stand_in" -czf ucx.tar.gz .
    echo --enable-mt >>'my site.conf'
    make install
    same "$(pkg prefix --variable=multi_thread ucx)" yes
}

@test "configure sees a dependency that has come or gone since it last ran" {
    use_stand_in
    mkdir -p site/include
    export CPATH=$PWD/site/include
    run -0 configure_stand_in --without-cuda
    contains "$output" 'knem_io.h not found'
    mock_dependency site knem_io.h
    make
    configure_stand_in --without-cuda --prefix="$PWD/prefix"
    make install
    contains "$(loaded_by prefix)" uct_knem
    rm site/include/knem_io.h
    configure_stand_in --without-cuda --prefix="$PWD/prefix"
    make install
    lacks "$(loaded_by prefix)" uct_knem
}

@test "after the UCX under --with-ucx is upgraded, its new version is described or copied" {
    conda_ucx 1.20.1
    cp -a "$conda" ucx
    for options in "place --prefix=$PWD/ucx" "beside --prefix=$PWD/beside/prefix" "copy --prefix=$PWD/copy/prefix --enable-ucx-copy"; do
        read -ra words <<<"$options"
        mkdir "${words[0]}"
        env -C "${words[0]}" "$kit/configure" --quiet --disable-audit --with-ucx=../ucx "${words[@]:1}"
        make -C "${words[0]}"
    done
    make -C place install
    run -0 make -C place install
    lacks "$output" STAGE
    make -C place uninstall

    conda_ucx 1.22.0
    rm -r ucx
    cp -a "$conda" ucx
    for pair in beside:beside/prefix copy:copy/prefix place:ucx; do
        make -C "${pair%:*}" install
        same "$(pkg "${pair#*:}" --modversion ucx)" 1.22.0
        [[ ! -e ${pair#*:}/include/stubs ]]
    done
}
