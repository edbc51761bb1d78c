#!/usr/bin/env bats
# configure as a whole. test/script has the tables of what its scripts decide.
. "$BATS_TEST_DIRNAME/../lib/stand-in.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_stand_in
}

arguments() {
    paste -sd' ' _ucx/arguments
}

@test "plain configure is release, with Java, Go and -Werror off, and the user's text last and as it was typed" {
    typed='-DA=\"b\\c\" -DD=1'
    run -0 configure_stand_in CFLAGS=-O1 CPPFLAGS="$typed" --libdir=/opt/x/lib64 '--with-verbs=-I/a -L/b' '--with-nvcc-gencode=a"b'
    contains "$(arguments)" '--with-verbs=-I/a -L/b' --disable-assertions --disable-logging --without-java --without-go \
        --libdir=/opt/x/lib64 --prefix=/usr/local
    contains "$(<_ucx/obj/Makefile)" 'CFLAGS = -Wno-error -O1'
    contains "$output" 'UCX 1.22.0' 'NOTHING WILL BE VERIFIED'
    "$kit/scripts/stage/build-record" >record.json
    same "$(jq -r .compiler.cppflags record.json)" "$typed"
    contains "$(jq -r '.options[]' record.json)" 'gencode=a"b'
}

@test "a site's profile and the user's switches reach UCX, the summary and ucx.pc" {
    printf 'extends = opt\n--enable-fault-injection\n--without-mlx5-dv\n--enable-numa\n' >site.conf
    run -0 configure_stand_in --enable-stats --with-profile=site.conf
    contains "$output" "dropped the profile's --enable-fault-injection" 'profile      site-modified' 'may not run elsewhere'
    contains "$(arguments) " '--without-mlx5 ' --enable-stats
    lacks "$(arguments)" numa
    contains "$(<ucx.pc)" profile=site-modified
    run -1 "$kit/scripts/package/tarball"
    contains "$output" --with-cpu=
}

@test "prof and devel get their switches, and keep their names" {
    while IFS='|' read -r profile switches; do
        run -0 configure_stand_in --with-profile="$profile"
        contains "$output" "profile      $profile"$'\n'
        same "$(switches_in <_ucx/obj/config.h)" "$switches"
    done <<'TABLE'
prof|[false,false,false,false,true,true,"debug"]
devel|[true,true,true,true,true,true,"trace_poll"]
TABLE
}

@test "what debhelper, rpm and conda always pass is accepted" {
    use_stand_in 1.20
    triplet=$(cc -dumpmachine)
    # shellcheck disable=SC2016
    configure_stand_in --build="$triplet" --host="$triplet" --prefix=/usr --includedir='${prefix}/include' --sysconfdir=/etc \
        --libdir='${prefix}/lib64' --runstatedir=/run --program-prefix= --disable-silent-rules --disable-maintainer-mode \
        --disable-dependency-tracking --with-sysroot --with-gnu-ld --enable-numa --disable-option-checking --disable-backtrace-detail
    contains "$(arguments)" --libdir=/usr/lib64 --sysconfdir=/etc
    # pkg-config drops the system's directories only when they are spelt plainly.
    same "$(PKG_CONFIG_PATH=$PWD pkg-config --cflags ucx | xargs)" -I/usr/include/stubs
}

@test "the same options keep UCX's build, a changed one discards it, and after a refused one make will not go on" {
    configure_stand_in
    touch _ucx/obj/built
    configure_stand_in
    [[ -e _ucx/obj/built ]]
    configure_stand_in --with-cpu="$(if [[ $(uname -m) == x86_64 ]]; then echo x86-64-v2; else echo native; fi)"
    [[ ! -e _ucx/obj/built ]]
    grep -qE '^CFLAGS = .* -m(arch|cpu)=' _ucx/obj/Makefile
    run -1 configure_stand_in --prefix="/opt/\$(touch ran)"
    [[ ! -e ran ]]
    run -2 make
    contains "$output" 'configure has not finished'
}

@test "UCX builds on all cores, unless -j is given" {
    same "$(MAKEFLAGS='' "$kit/scripts/build/default-jobs")" "-j$(nproc)"
    # shellcheck disable=SC2016
    printf 'all:\n\t@echo "[$$(%s)]"\n' "$kit/scripts/build/default-jobs" >Makefile
    same "$(make -j1) $(make -j3) $(make 'X=a -j2')" "[] [] [-j$(nproc)]"
}

@test "without the audit's libraries UCX is still configured, loudly" {
    PKG_CONFIG_LIBDIR=/nonexistent run -0 "$kit/configure" --with-ucx-source="$stand_in"
    contains "$output" 'NOTHING WILL BE VERIFIED: ucx-audit lacks libelf'
}

@test "a linker that cannot make a shared library stops configure, in its own words" {
    cat >fussy-cc <<'SCRIPT'
#!/bin/sh
case " $* " in *" -shared "*) echo "ld: no shared objects today" >&2; exit 1 ;; esac
exec cc "$@"
SCRIPT
    chmod +x fussy-cc
    run -1 configure_stand_in CC="$PWD/fussy-cc"
    contains "$output" 'no shared objects today' --disable-shared
}

@test "a stale Libtool in the source is regenerated in our copy only" {
    own_stand_in
    sed -i 's/^build_libtool_libs=.enable_shared$/build_libtool_libs=no/' source/configure
    run -0 configure_stand_in
    contains "$output" 'regenerating it in our copy'
    grep -qx build_libtool_libs=no source/configure
}

@test "an architecture that this UCX lacks is refused" {
    own_stand_in
    rm -r source/src/ucs/arch/{x86_64,aarch64}
    run -1 configure_stand_in
    contains "$output" "does not support $(uname -m)" ppc64
}
