#!/usr/bin/env bats
# The C and C++ under -Wall -Wextra -Werror, and clang-tidy. test/matrix has the sanitizers.
. "$BATS_TEST_DIRNAME/../lib/stand-in.bash"

@test "GCC has no warning with -Wall -Wextra" {
    use_release
    cc -fsyntax-only -Wall -Wextra -Werror -isystem "$prefix/include" "$kit/examples/ping.c"
    c++ -std=c++17 -fsyntax-only -Wall -Wextra -Werror -isystem "$prefix/include" -I"$kit/src" "$kit/src/units/train.cpp" "$kit"/test/bench/*.cpp
    # The release build has compiled the tools with those flags.
    contains "$(<"$build.log")" units/ucx-audit.o
    lacks "$(<"$build.log")" '[-W'
}

@test "clang-tidy, and Clang with -Wall -Wextra -Werror" {
    use_release
    conda_ucx 1.20.0
    cd "$kit"
    flags=(-I"$build/src" -Isrc -Isrc/audit -Itest -isystem stubs -isystem "$conda/include")
    flags+=(-DHAVE_ZYDIS '-DUCXKIT_VERSION="0"' '-DUCP_LIBRARY=""' '-DSTORED_FORMATS=""')
    printf '%s\n' src/units/*.cpp test/{bench,device,tune}/*.cpp |
        xargs -P2 -I{} clang-tidy --quiet {} -- -std=c++17 -Wall -Wextra -Werror "${flags[@]}"
    read -ra mpi <<<"$(mpicc.openmpi --showme:compile)"
    clang-tidy --quiet examples/ping.c test/bench/mpi.c -- "${flags[@]}" "${mpi[@]}"
    clang-tidy --quiet test/faults/inject.c -- -D_GNU_SOURCE
    stand_in_built 1.22
    clang-tidy --quiet test/stand-in/ucx/src/*/*.{c,cc} -- -D_GNU_SOURCE -DMODULE=m '-DMODULE_DIR=""' -Itest/stand-in/ucx/src -I"$build/_ucx/obj"
}
