#!/usr/bin/env bats
# What configure makes of a profile as people type it, for a user who is not root.
. "$BATS_TEST_DIRNAME/../lib/install.bash"

# configure_with FILE LINE...
configure_with() {
    use_stand_in
    printf '%s\n' "${@:2}" >"$1"
    user "$kit/configure" --disable-audit --with-ucx-source="$stand_in" --with-profile="$1"
}

@test "two options on a line, two compilers on a line and a continued line all reach UCX" {
    run -0 configure_with site.conf 'extends = release' '--with-soname-suffix=64 --enable-mt' 'CC=gcc CXX=clang++' $'CFLAGS = -O1 \\' '    -g1'
    contains "$output" 'multi-threading on'
    contains "$(paste -sd'|' _ucx/arguments)" '|--with-soname-suffix=64|--enable-mt|'
    contains "$(<_ucx/obj/Makefile)" '-O1 -g1'
    contains "$(<_ucx/obj/Makefile)" $'\nCC = gcc\n' $'\nCXX = clang++'
}

@test "flags that make would cut at a # stop configure" {
    run -1 configure_with site.conf 'extends = release' 'CFLAGS = "-DTAG=a #1 -g1"'
    contains "$output" site.conf:2 '-DTAG=a #1 -g1'
}

@test "a site's release.conf with only --enable-mt is not called release, and the summary says why" {
    run -0 configure_with release.conf --enable-mt
    contains "$output" 'profile      custom' 'assertions on' "start it with 'extends = release'"
    lacks "$(<ucx.pc)" release
}

# flags_in TEXT: prints the words that a shell makes of each setting of flags.
flags_in() {
    grep '^[A-Z]*FLAGS ' <<<"$1" | sort | xargs printf '%s\n'
}

@test "flags in quotes reach UCX, and a package's profile, as they were typed" {
    use_stand_in
    flags=("CPPFLAGS='-DA=1 2'" 'CFLAGS="-DB=1 2"' "CXXFLAGS='-DC=\"1 2\"'" "LDFLAGS='-Wl,-rpath,\$\$ORIGIN/extra'" 'NVCCFLAGS=-g --disable-warnings')
    configure_stand_in --without-{cuda,verbs} "${flags[@]}"
    make
    contains "$(readelf -d _ucx/stage/usr/local/lib/libucp.so)" "[\$ORIGIN/extra"
    "$kit/scripts/package/bundle-source"
    tar -xzf ucx-*-source.tar.gz ./profile.conf
    same_output flags_in "$(printf '%s\n' "${flags[@]/=/ }")" "$("$kit/scripts/configure/read-profile" ./profile.conf)"
}
