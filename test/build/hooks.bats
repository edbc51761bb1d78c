#!/usr/bin/env bats
# What reaches into UCX's makefiles and Libtool, and the way round it.
. "$BATS_TEST_DIRNAME/../lib/lean.bash"

@test "a compile error stops the build at once, is the one shown, and leaves the prefix alone" {
    own_stand_in
    echo '#warning an older error: harmless' >>source/src/tools/info.c
    echo 'int broken = undeclared_name;' >>source/src/ucp/ucp.c
    configure_lean
    run -2 make -j1 install
    contains "$output" undeclared_name "$PWD/_ucx/build.log"
    lacks "$output" harmless
    contains "$(<_ucx/build.log)" harmless
    # Nothing was run after it, and so nothing was run again.
    same "$(grep '^+ ' _ucx/build.log | grep -n 'ucp\.c' | cut -d: -f1)" "$(grep -c '^+ ' _ucx/build.log)"
    [[ ! -e prefix ]]

    sed -i 's/^int broken.*/#include <nonesuch.h>/' _ucx/src/src/ucp/ucp.c
    run -2 make V=1
    contains "$output" 'nonesuch.h: No such file' ' -c '
    lacks "$output" undeclared_name
    lacks "$output" 'own order'
    run -2 make CFLAGS=-O0
    contains "$output" 'Give it to configure'

    # make itself would let the other directories run to their end.
    sed -i '/nonesuch/d' _ucx/src/src/ucp/ucp.c
    echo '#error at the start' >>_ucx/src/src/tools/perftest.cc
    make clean
    run -2 make -k -j1
    contains "$output" 'at the start'
    contains "$(grep '^+ ' _ucx/build.log | tail -n 1)" perftest.cc
}

@test "a static build has its modules linked in, CXXFLAGS survive UCX's configure, and a generated header is waited for in silence" {
    own_stand_in 1.13
    echo '#include <ucm/generated.h>' >>source/src/ucp/ucp.c
    printf 'all-am: generated.h\ngenerated.h:\n\ttouch $@\n' >>source/src/ucm/Makefile.in
    run -0 install_lean --with-verbs --disable-shared CXXFLAGS=-DFROM_CXXFLAGS
    lacks "$output$(<_ucx/build.log)" 'fatal error'
    contains "$(<_ucx/build.log)" 'own order'
    prints_nothing find prefix -name '*.so*'
    same "$(loaded_by prefix)" 'uct_cma uct_ib uct_rdmacm'
    contains "$(prefix/bin/ucx_perftest)" 'CXXFLAGS came through'
}

@test "make's jobs reach UCX's compiles, and ucx-audit's run beside them" {
    use_stand_in
    # Each compile waits until two of UCX's and one of ours run at once, and then fails.
    cat >meeting-cc <<'SCRIPT'
#!/bin/bash
cd "${0%/*}/meeting" 2>/dev/null || exec "$@"
if [[ $OLDPWD == */_ucx/obj* ]]; then name=ucx.$$; else name=program; fi
touch "$name"
for _ in {1..120}; do
    if [[ -e program && $(echo ucx.*) == *' '* ]]; then touch ../met; exit 1; fi
    sleep 0.5
done
exit 1
SCRIPT
    chmod +x meeting-cc
    configure_lean --enable-audit --disable-ccache CC="$PWD/meeting-cc cc" CXX="$PWD/meeting-cc c++"
    mkdir meeting
    # There are more jobs than the tools have units. As for a user, the job server gets the lowest descriptors, which bats would keep.
    run -2 sh -c 'exec make -j40 3>&- 4>&-'
    [[ -e met ]]
}

@test "each edit of a generated file checks that it matched, and names the way out" {
    stand_in_built 1.22
    while IFS='|' read -r file edit cause; do
        rm -rf work
        mkdir work
        cp -a "$build/_ucx/"{obj,src} work
        find work/obj -path "work/obj/$file" -exec sed -i "$edit" {} +
        run -1 "$kit/scripts/build/hooks/attach" work -O1 -O2
        contains "$output" "$cause" --disable-fast-build
    done <<'TABLE'
libtool|s/^hardcode_libdir_flag_spec=/other=/|no setting hardcode_libdir_flag_spec
libtool|s/^runpath_var=/other=/|no setting runpath_var
libtool|s/^pic_flag=/other=/|no setting pic_flag
src/ucp/Makefile|/^CXXFLAGS =/d|src/ucp/Makefile does not set CXXFLAGS
*Makefile|s/$(AM_V_CCLD)//|starts with AM_V_CCLD
*Makefile|s/$(AM_V_CC)//|starts with AM_V_CC
*Makefile|1d|none of its makefiles is Automake's
TABLE
    cp -a "$build/_ucx/obj" work
    install -D <(echo all:) work/obj/test/Makefile
    "$kit/scripts/build/hooks/attach" work -O1 -O2
    same "$(<work/obj/test/Makefile)" all:
}

@test "--disable-fast-build builds a UCX that defeats the hooks, to the same files, which can move" {
    stand_in_built 1.13
    own_stand_in 1.13
    # shellcheck disable=SC2016
    sed -i 's/$(AM_V_CCLD)//' source/src/ucp/Makefile.in
    run -2 install_lean
    contains "$output" 'libucp.so was linked without the hook' 'Configure with --disable-fast-build'
    run -0 install_stand_in "$known_answers" --with-cuda="$toolkit" --disable-audit CXXFLAGS=-DFROM_CXXFLAGS --disable-fast-build
    contains "$output" 'files done'
    lacks "$(<_ucx/build.log)" hooks/
    grep -q '^hardcode_libdir_flag_spec=.*rpath' _ucx/obj/libtool

    files_in() { (cd "$1" && find . ! -type d ! -name '*ucx-audit*' ! -name 'ucx-tune*' -printf '%p %y %m %l\n' | sort); }
    same_output files_in prefix "$prefix"
    cp -a prefix moved
    "$audit" verify moved --strict --profile release
    lacks "$(ldd moved/bin/ucx_info moved/lib/ucx/*.so)" "$PWD/prefix"
    same_output loaded_by moved "$prefix"
    contains "$(moved/bin/ucx_perftest)" 'CXXFLAGS came through'
}

@test "what needs the hooks is refused without them" {
    use_stand_in
    for option in --disable-shared --enable-lto; do
        run -1 configure_lean --disable-fast-build "$option"
        contains "$output" "$option" Drop --disable-fast-build
    done
}
