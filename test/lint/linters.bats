#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/stand-in.bash"

setup() {
    cd "$kit" || return
}

sources() {
    find src stubs examples test -path test/cases -prune -o -type f -regex '.*\.\(c\|cc\|cpp\|h\|cu\|cuh\)' -print
}

@test "clang-format" {
    sources | xargs clang-format --dry-run --Werror
}

@test "shellcheck" {
    grep -rlE '^#!.*(sh|bats)$|^# shellcheck shell=' .ci autogen.sh contrib scripts test config/*.{sh,in} |
        xargs shellcheck
}

@test "flake8 and mypy" {
    flake8 --max-line-length=110 config/packaging/wheel test/cases
    mypy --strict --cache-dir="$BATS_TEST_TMPDIR" config/packaging/wheel/libucx
}

@test "no test has a check whose failure would go unnoticed" {
    prints_nothing test/find-hollow-checks test/lib/*.bash test/*/*.bats
    printf '%s\n' '@test "t" {' 'a && b' '! c' "same \"\$(d)\" ''" 'for e in f; do g && h; done' 'if i && j; then k; fi' 'l && m' '}' >"$BATS_TEST_TMPDIR/t.bats"
    same "$(test/find-hollow-checks "$BATS_TEST_TMPDIR/t.bats" | cut -d: -f2 | sort | xargs)" '2 3 4 5'
}

@test "shellcheck knows which settings exist" {
    sed 's/ucx_static/ucx_statik/' scripts/configure/summary >"$BATS_TEST_TMPDIR/summary"
    # The project's own settings must leave that check on.
    cp .shellcheckrc "$BATS_TEST_TMPDIR"
    run -1 shellcheck --source-path=.:scripts/configure "$BATS_TEST_TMPDIR/summary"
    contains "$output" 'ucx_statik is referenced but not assigned'
    same "$(grep -c '^In ' <<<"$output")" 1
}

@test "autoreconf -Wall -Werror" {
    cp -R "$kit" "$BATS_TEST_TMPDIR/kit"
    autoreconf --force --install -Wall -Werror "$BATS_TEST_TMPDIR/kit"
}

@test "the source compiles with -Wall -Wextra -Werror, and the unit tests pass under ASan and UBSan" {
    use_release
    cd "$BATS_TEST_TMPDIR"
    cc -fsyntax-only -Wall -Wextra -Werror -isystem "$prefix/include" "$kit/examples/ping.c"
    c++ -std=c++17 -fsyntax-only -Wall -Wextra -Werror -isystem "$prefix/include" "$kit"/src/workload/*.cpp "$kit"/test/bench/*.cpp
    "$kit/configure" --with-ucx="$prefix" --enable-audit --enable-werror \
        CXXFLAGS='-O0 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS'
    make -C src -j2 check || fail "$(<src/test-suite.log)"
    src/ucx-audit verify "$prefix"
    src/ucx-audit abi "$prefix" "$prefix"
    src/ucx-audit which "$prefix/bin/ucx_info"
}

@test "clang-tidy" {
    use_release
    conda_ucx 1.20.0
    flags=(-I"$scratch/builds/release/src" -DHAVE_ZYDIS '-DUCXKIT_VERSION="0"' -Isrc/audit -isystem stubs -isystem "$conda/include")
    flags+=(-Isrc '-DUCP_LIBRARY=""' '-DRECORDED_TIMINGS=""')
    # ucx-audit and ucx-tune are read in the units of the build.
    units=("$scratch"/builds/release/src/all-*.cpp)
    united='^src/(audit/|tune/|workload/peer)'
    same "$(sed 's,.*/_ucx/programs/,src/,; s/".*//' "${units[@]}" | sort)" \
        "$(sources | grep -E "$united.*\.cpp$" | sort)"
    { printf '%s\n' "${units[@]}"; sources | grep '\.cpp$' | grep -vE "$united"; } |
        xargs -P2 -I{} clang-tidy --quiet --config-file=.clang-tidy {} -- -std=c++17 "${flags[@]}"
    read -ra mpi <<<"$(mpicc.openmpi --showme:compile)"
    clang-tidy --quiet examples/ping.c test/bench/mpi.c -- "${flags[@]}" "${mpi[@]}"
    clang-tidy --quiet test/faults/inject.c -- -D_GNU_SOURCE
    stand_in_built 1.22
    clang-tidy --quiet test/stand-in/ucx/src/*/*.{c,cc} -- -D_GNU_SOURCE -DMODULE=m '-DMODULE_DIR=""' -Itest/stand-in/ucx/src -I"$build/_ucx/obj"
}
