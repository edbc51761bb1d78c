#!/usr/bin/env bats
# What configure makes of this machine's compiler, of the tools' libraries, and of a ucx-audit on PATH.
. "$BATS_TEST_DIRNAME/../lib/lean.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_stand_in
    mkdir bin
}

# supply NAME SCRIPT
supply() {
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

unpack_musl() {
    local deb
    apt-get download musl musl-dev || return
    for deb in *.deb; do dpkg-deb -x "$deb" . || return; done
}

@test "a compiler for musl is refused, by its triplet or by its headers" {
    require apt-get
    once musl unpack_musl
    supply other-cc "exec cc -nostdinc -isystem $(echo "$scratch"/musl/usr/include/*-musl) \"\$@\""
    for options in "CC=$PWD/bin/other-cc --build=$(cc -dumpmachine)" "CXX=$PWD/bin/other-cc" "--host=$(uname -m)-linux-musl"; do
        # shellcheck disable=SC2086
        run -1 configure_lean $options
        contains "$output" 'is for musl' 'only with glibc' 'Set CC and CXX'
        [[ ! -e _ucx/obj ]]
    done
}

@test "libraries that are too old for the tools are named, with the least versions" {
    conda_env too-old --no-deps fmt=6.1.2 nlohmann_json=3.5.0
    run -1 "$kit/configure" "$known_answers" --without-ucx CPPFLAGS="-I$conda/include"
    contains "$output" 'lacks fmt 6.2.1, nlohmann_json 3.6.1, or later'
}

@test "the manual states each least version" {
    while read -r library least _; do
        contains "$(<"$kit/docs/tools.md")" "$library $least"
    done < <(grep -vE '^(#|library)' "$kit/config/libraries.table")
}

@test "only a ucx-audit of this version checks a build, and its verdict counts" {
    use_release
    mkdir later
    supply ucx-audit 'echo ucx-audit 0.1'
    export PATH=$PWD/bin:$PWD/later:/usr/bin:/bin PKG_CONFIG_LIBDIR=/nonexistent
    run -1 configure_lean --enable-audit=check --enable-packaging
    contains "$output" 'PATH has no ucx-audit' "'make tools'"

    cp "$audit" later
    own_stand_in
    echo '#include "lost.h"' >>source/src/uct/api/uct.h
    run -0 configure_lean --enable-audit=check
    contains "$output" "external: $PWD/later/ucx-audit" "checks       all of 'ucx-audit verify'"$'\n'
    run -2 make install
    contains "$output" 'fails its audit' lost.h
    [[ ! -e prefix ]]
}

@test "install-deps takes Zydis where apt has it, if only after an update, and does without it elsewhere" {
    supply dpkg-query 'exit 1'
    supply sudo 'exec "$@"'
    supply apt-cache 'test -e updated && test -e offered'
    supply apt-get 'case $* in *update) touch updated ;; *) echo "$*" ;; esac'
    export PATH=$PWD/bin:$PATH UCXKIT_PACKAGE_MANAGER=apt
    run -0 "$kit/contrib/install-deps"
    contains "${lines[-1]}" 'install --yes' libfmt-dev
    lacks "$output" zydis
    rm updated
    touch offered
    run -0 "$kit/contrib/install-deps"
    contains "${lines[-1]}" 'install --yes' libzydis-dev
}
