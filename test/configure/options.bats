#!/usr/bin/env bats
# configure as a whole, with many inputs in each run. test/scripts has the tables of what its scripts decide.
. "$BATS_TEST_DIRNAME/../lib/lean.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_stand_in
}

arguments() {
    paste -sd' ' _ucx/arguments
}

@test "plain configure is release, with Java, Go and -Werror off, the user's text last and as typed, and a warning if nothing can verify it" {
    typed='-DA=\"b\\c\" -DD=1' cpu=native
    if [[ $(uname -m) == x86_64 ]]; then cpu=x86-64-v2; fi
    PATH=/usr/bin:/bin PKG_CONFIG_LIBDIR=/nonexistent run -0 "$kit/configure" "$known_answers" --with-ucx-source="$stand_in" --without-cuda --with-cpu="$cpu" \
        CFLAGS=-O1 CPPFLAGS="$typed" --libdir=/opt/x/lib64 '--with-verbs=-I/a -L/b' '--with-nvcc-gencode=a"b'
    contains "$(arguments)" '--with-verbs=-I/a -L/b' --disable-assertions --disable-logging --without-java --without-go \
        --libdir=/opt/x/lib64 --prefix=/usr/local
    grep -qE "^CFLAGS = -Wno-error -O1 -m(arch|cpu)=$cpu" _ucx/obj/Makefile
    contains "$output" 'UCX 1.22.0' 'NOTHING WILL BE VERIFIED: ucx-audit lacks libelf'
    "$kit/scripts/stage/build-record" >record.json
    same "$(jq -r .compiler.cppflags record.json)" "$typed"
    contains "$(jq -r '.options[]' record.json)" 'gencode=a"b'

    run -1 configure_lean --prefix="/opt/\$(touch ran)"
    [[ ! -e ran ]]
    run -2 make
    contains "$output" 'configure has not finished'
}

@test "a site's profile, as people type it, and the user's switches reach UCX, the summary and ucx.pc" {
    printf '%s\n' 'extends = opt' '--enable-fault-injection --with-soname-suffix=64 --enable-mt' --without-mlx5-dv --enable-numa \
        'CC=gcc CXX=clang++' $'CFLAGS = -O1 \\' '    -g1' >site.conf
    run -0 configure_stand_in "$known_answers" --without-cuda --enable-stats --with-profile=site.conf --with-cpu=native
    contains "$output" "dropped the profile's --enable-fault-injection" 'profile      site-modified' 'may not run elsewhere' \
        'multi-threading on' 'NOTHING WILL BE VERIFIED'
    contains "$(arguments) " '--without-mlx5 ' --enable-stats '--with-soname-suffix=64 --enable-mt '
    lacks "$(arguments)" numa
    contains "$(<_ucx/obj/Makefile)" '-O1 -g1' $'\nCC = gcc\n' $'\nCXX = clang++'
    contains "$(<ucx.pc)" profile=site-modified
    run -1 "$kit/scripts/package/tarball"
    contains "$output" --with-cpu=
}

# flags_in TEXT: prints the words that a shell makes of each setting of flags.
flags_in() {
    grep '^[A-Z]*FLAGS ' <<<"$1" | sort | xargs printf '%s\n'
}

@test "devel gets its switches, and flags in quotes reach UCX, and a package's profile, as they were typed" {
    flags=("CPPFLAGS='-DA=1 2'" 'CFLAGS="-DB=1 2"' "CXXFLAGS='-DC=\"1 2\"'" "LDFLAGS='-Wl,-rpath,\$\$ORIGIN/extra'" 'NVCCFLAGS=-g --disable-warnings')
    run -0 configure_lean --with-profile=devel "${flags[@]}"
    contains "$output" $'profile      devel\n'
    same "$(switches_in <_ucx/obj/config.h)" '[true,true,true,true,true,true,"trace_poll"]'
    make
    contains "$(readelf -d "_ucx/stage$PWD/prefix/lib/libucp.so")" ":\$ORIGIN/extra"
    "$kit/scripts/package/bundle-source"
    tar -xzf ucx-*-source.tar.gz ./profile.conf
    same_output flags_in "$(printf '%s\n' "${flags[@]/=/ }")" "$("$kit/scripts/configure/read-profile" ./profile.conf)"
}

@test "prof gets its switches, and what debhelper, rpm and conda always pass is accepted" {
    use_stand_in 1.20
    triplet=$(cc -dumpmachine)
    # shellcheck disable=SC2016
    run -0 configure_lean --with-profile=prof --build="$triplet" --host="$triplet" --prefix=/usr --includedir='${prefix}/include' \
        --sysconfdir=/etc --libdir='${prefix}/lib64' --runstatedir=/run --program-prefix= --disable-silent-rules --disable-maintainer-mode \
        --disable-dependency-tracking --with-sysroot --with-gnu-ld --enable-numa --disable-option-checking --disable-backtrace-detail
    contains "$output" $'profile      prof\n'
    same "$(switches_in <_ucx/obj/config.h)" '[false,false,false,false,true,true,"debug"]'
    contains "$(arguments)" --libdir=/usr/lib64 --sysconfdir=/etc
    # pkg-config drops the system's directories only when they are spelt plainly.
    same "$(PKG_CONFIG_PATH=$PWD pkg-config --cflags ucx | xargs)" -I/usr/include/stubs
}

@test "UCX builds on all cores, unless -j is given" {
    same "$(MAKEFLAGS='' "$kit/scripts/build/default-jobs")" "-j$(nproc)"
    # shellcheck disable=SC2016
    printf 'all:\n\t@echo "[$$(%s)]"\n' "$kit/scripts/build/default-jobs" >Makefile
    same "$(make -j1) $(make -j3) $(make 'X=a -j2')" "[] [] [-j$(nproc)]"
}

@test "a linker that cannot make a shared library stops configure, in its own words" {
    cat >fussy-cc <<'SCRIPT'
#!/bin/sh
case " $* " in *" -shared "*) echo "ld: no shared objects today" >&2; exit 1 ;; esac
exec cc "$@"
SCRIPT
    chmod +x fussy-cc
    run -1 configure_lean CC="$PWD/fussy-cc"
    contains "$output" 'no shared objects today' --disable-shared
}

@test "a stale Libtool in the source is regenerated in our copy only" {
    own_stand_in
    sed -i 's/^build_libtool_libs=.enable_shared$/build_libtool_libs=no/' source/configure
    run -0 configure_lean
    contains "$output" 'regenerating it in our copy'
    grep -qx build_libtool_libs=no source/configure
}

@test "an architecture that this UCX lacks is refused" {
    own_stand_in
    rm -r source/src/ucs/arch/{x86_64,aarch64}
    run -1 configure_lean
    contains "$output" "does not support $(uname -m)" ppc64
}
