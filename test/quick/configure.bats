#!/usr/bin/env bats
# Options, modules and bad input, on a tiny stand-in for a newer UCX.
load ../helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_fake
}

arguments() {
    paste -sd' ' _ucx/arguments
}

@test "plain configure is release, with Java, Go and -Werror off, and the user's flags last" {
    run -0 configure_fake CFLAGS=-O1 --libdir=/opt/x/lib64 --with-soname-suffix=site '--with-verbs=-I/a -L/b'
    contains "$(arguments)" '--with-verbs=-I/a -L/b' --disable-assertions --disable-logging --without-java --without-go \
        --libdir=/opt/x/lib64 --with-soname-suffix=site --prefix=/usr/local
    contains "$(<_ucx/obj/Makefile)" 'CFLAGS = -Wno-error -O1'
    contains "$output" 'UCX 1.22.0' 'NOTHING WILL BE VERIFIED'
}

@test "--enable-debug is debug, and a switch before it still wins" {
    configure_fake --disable-assertions --enable-debug
    contains "$(arguments)" --enable-debug --disable-assertions --enable-params-check
    contains "$(<ucx.pc)" profile=debug-modified
}

@test "a profile's unknown option is dropped with a note, and a renamed one is mapped" {
    printf 'extends = release\n--enable-fault-injection\n--without-mlx5-dv\n--enable-numa\n' >site.conf
    run -0 configure_fake --with-profile=site.conf
    contains "$output" "dropped the profile's --enable-fault-injection" 'profile      site'
    contains "$(arguments) " '--without-mlx5 '
    lacks "$(arguments)" numa
}

@test "what debhelper, rpm and conda always pass is accepted" {
    triplet=$(cc -dumpmachine)
    # shellcheck disable=SC2016
    configure_fake --build="$triplet" --host="$triplet" --prefix=/usr --includedir='${prefix}/include' --sysconfdir=/etc \
        --libdir='${prefix}/lib64' --runstatedir=/run --program-prefix= --disable-silent-rules --disable-maintainer-mode \
        --disable-dependency-tracking --with-sysroot --with-gnu-ld --enable-numa --disable-option-checking --disable-backtrace-detail
    contains "$(arguments)" --libdir=/usr/lib64 --sysconfdir=/etc
    # pkg-config drops the system's folders only when they are spelt plainly.
    same "$(PKG_CONFIG_PATH=$PWD pkg-config --cflags ucx | xargs)" -I/usr/include/stubs
}

@test "an unknown option is refused, with the nearest" {
    run -1 configure_fake --disable-asertions
    contains "$output" 'Did you mean --disable-assertions?'
}

@test "a bad value is refused, with the right ones" {
    run -1 configure_fake --enable-logging=dbug
    contains "$output" 'bad value in --enable-logging=dbug' trace_poll
    run -1 configure_fake --enable-mt=1
    contains "$output" 'Choose one of: yes no'
}

@test "a module whose dependency is missing is refused, with the package" {
    mkdir empty
    run -1 configure_fake --with-cuda="$PWD/empty"
    contains "$output" 'module cuda was asked for' 'apt: ' 'dnf: '
}

@test "a toolkit without NVML is reported as just that" {
    mkdir -p toolkit/include
    touch toolkit/include/cuda.h
    CUDA_HOME=$PWD/toolkit run -0 configure_fake
    contains "$output" "the toolkit in $PWD/toolkit lacks NVML"
}

@test "a module that UCX's configure drops in silence is refused, and make will not go on" {
    configure_fake
    run -1 configure_fake --with-rdmacm
    contains "$output" "rdmacm was asked for, but UCX's configure left it out"
    run ! make
    contains "$output" 'configure has not finished'
}

@test "a path that Libtool cannot handle is refused by name, and is never run" {
    for path in '/opt/my ucx' "/opt/\$(touch ran)" "/opt/\`touch ran\`" '/opt/a;b' "/opt/it's"; do
        run -1 configure_fake --prefix="$path"
        contains "$output" "'$path'"
        run -1 configure_fake --libdir="$path"
    done
    [[ ! -e ran ]]
}

@test "the same options keep UCX's build, and a changed one discards it" {
    configure_fake
    touch _ucx/obj/built
    configure_fake
    [[ -e _ucx/obj/built ]]
    configure_fake --enable-mt
    [[ ! -e _ucx/obj/built ]]
}

@test "a failed build shows the compiler's error and the log, and leaves the prefix alone" {
    configure_fake --prefix="$PWD/prefix"
    run ! make install
    contains "$output" undeclared_in_the_fake "$PWD/_ucx/build.log"
    [[ ! -e prefix ]]
    run ! make V=1
    contains "$output" 'cc -c ../src/broken.c'
    run ! make CFLAGS=-O0
    contains "$output" 'Give it to configure'
}

@test "UCX builds on all cores, unless -j is given" {
    same "$(MAKEFLAGS='' "$kit/scripts/default-jobs")" "-j$(nproc)"
    # shellcheck disable=SC2016
    printf 'all:\n\t@echo "[$$(%s)]"\n' "$kit/scripts/default-jobs" >Makefile
    same "$(make -j1) $(make -j3) $(make 'X=a -j2')" "[] [] [-j$(nproc)]"
}

@test "the user's text stays text in the build record" {
    flags='-DA=\"b\\c\" -DD=1'
    configure_fake CPPFLAGS="$flags" '--with-soname-suffix=a"b'
    "$kit/scripts/build-record" >record.json
    same "$(jq -r .compiler.cppflags record.json)" "$flags"
    contains "$(jq -r '.options[]' record.json)" 'suffix=a"b'
}

@test "--with-cpu reaches the compiler, and native warns and cannot be packaged" {
    [[ $(uname -m) == x86_64 ]] || skip 'this is not an x86-64 machine'
    configure_fake --with-profile=opt --with-cpu=x86-64-v3
    contains "$(<_ucx/obj/Makefile)" -march=x86-64-v3
    lacks "$(arguments)" optimizations
    run -1 configure_fake --with-cpu=pentium9
    contains "$output" "does not know the CPU 'pentium9'"
    run -0 configure_fake --with-cpu=native
    contains "$output" 'may not run elsewhere'
    run -1 "$kit/scripts/make-tarball"
    contains "$output" --with-cpu=
}

@test "without the audit's libraries UCX is still configured, loudly" {
    PKG_CONFIG_LIBDIR=/nonexistent run -0 "$kit/configure" --with-ucx-source="$fake"
    contains "$output" 'NOTHING WILL BE VERIFIED: ucx-audit lacks libelf'
}

@test "a linker that cannot make a shared library stops configure, in its own words" {
    cat >fussy-cc <<'SCRIPT'
#!/bin/sh
case " $* " in *" -shared "*) echo "ld: no shared objects today" >&2; exit 1 ;; esac
exec cc "$@"
SCRIPT
    chmod +x fussy-cc
    run -1 configure_fake CC="$PWD/fussy-cc"
    contains "$output" 'no shared objects today' --disable-shared
}

@test "a stale Libtool in the source is regenerated in our copy only" {
    cp -a "$fake" stale
    sed -i 's/build_libtool_libs=yes/build_libtool_libs=no/' stale/configure
    fake=$PWD/stale run -0 configure_fake
    contains "$output" 'regenerating it in our copy'
    grep -q build_libtool_libs=no stale/configure
}

@test "an architecture that this UCX lacks is refused" {
    cp -a "$fake" narrow
    rmdir narrow/src/ucs/arch/{x86_64,aarch64}
    fake=$PWD/narrow run -1 configure_fake
    contains "$output" "does not support $(uname -m)" ppc64
}
