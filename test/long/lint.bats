#!/usr/bin/env bats
load ../helpers

setup() {
    cd "$kit" || return
}

sources() {
    find src stubs examples test -path test/cases -prune -o -type f -regex '.*\.\(c\|cpp\|h\|cu\|cuh\)' -print
}

@test "clang-format" {
    sources | xargs clang-format --dry-run --Werror
}

@test "shellcheck" {
    grep -rlE '^#!.*(sh|bats)$|^# shellcheck shell=' .ci autogen.sh contrib scripts test config/*.bash |
        xargs shellcheck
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
    make -C src -j2 check || { cat src/test-suite.log && false; }
    src/ucx-audit verify "$prefix"
    src/ucx-audit abi "$prefix" "$prefix"
    src/ucx-audit which "$prefix/bin/ucx_info"
}

@test "clang-tidy" {
    use_release
    conda_ucx 1.20.0
    flags=(-DHAVE_ZYDIS '-DUCXKIT_VERSION="0"' -Isrc/audit -isystem stubs -isystem "$conda/include")
    sources | grep '\.cpp$' | xargs -P2 -I{} clang-tidy --quiet {} -- -std=c++17 "${flags[@]}"
    read -ra mpi <<<"$(mpicc.openmpi --showme:compile)"
    clang-tidy --quiet examples/ping.c test/bench/mpi.c -- "${flags[@]}" "${mpi[@]}"
    clang-tidy --quiet test/faults/inject.c -- -D_GNU_SOURCE
}
