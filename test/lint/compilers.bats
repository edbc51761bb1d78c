#!/usr/bin/env bats
# The C and C++ under -Werror, the sanitizers and clang-tidy.
. "$BATS_TEST_DIRNAME/../lib/stand-in.bash"

@test "the source compiles with -Wall -Wextra -Werror, and the unit tests pass under ASan and UBSan" {
    use_release
    cc -fsyntax-only -Wall -Wextra -Werror -isystem "$prefix/include" "$kit/examples/ping.c"
    c++ -std=c++17 -fsyntax-only -Wall -Wextra -Werror -isystem "$prefix/include" -I"$kit/src" "$kit/src/units/train.cpp" "$kit"/test/bench/*.cpp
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
    cd "$kit"
    flags=(-I"$build/src" -Isrc -Isrc/audit -Itest -isystem stubs -isystem "$conda/include")
    flags+=(-DHAVE_ZYDIS '-DUCXKIT_VERSION="0"' '-DUCP_LIBRARY=""' '-DSTORED_FORMATS=""')
    printf '%s\n' src/units/*.cpp test/{bench,device,tune}/*.cpp |
        xargs -P2 -I{} clang-tidy --quiet {} -- -std=c++17 "${flags[@]}"
    read -ra mpi <<<"$(mpicc.openmpi --showme:compile)"
    clang-tidy --quiet examples/ping.c test/bench/mpi.c -- "${flags[@]}" "${mpi[@]}"
    clang-tidy --quiet test/faults/inject.c -- -D_GNU_SOURCE
    stand_in_built 1.22
    clang-tidy --quiet test/stand-in/ucx/src/*/*.{c,cc} -- -D_GNU_SOURCE -DMODULE=m '-DMODULE_DIR=""' -Itest/stand-in/ucx/src -I"$build/_ucx/obj"
}
