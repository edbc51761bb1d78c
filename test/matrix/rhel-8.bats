#!/usr/bin/env bats
# The two ends of what configure accepts for the tools. test/packages/tools.bats has RHEL 8 on the stand-in.
. "$BATS_TEST_DIRNAME/../lib/rhel-8.bash"

# check_syntax COMPILER...: of each unit of the tools.
check_syntax() {
    "$kit/scripts/build/audit-data" >known.inc
    find "$kit/src/units" -name '*.cpp' ! -name '*-tests.cpp' ! -name train.cpp -print0 |
        xargs -0 -n1 -P2 "$@" -std=c++17 -fsyntax-only -I. -I"$kit/src" -I"$kit/src/audit" '-DUCXKIT_VERSION="0"' '-DUCP_LIBRARY=""'
}

use_oldest() {
    use_rhel_8 rhel-8-oldest libarchive=3.3.3 elfutils=0.176 openssl=1.1.1 gtest=1.10
}

@test "RHEL 8's tool set and the oldest libraries build real UCX, and pass the unit tests" {
    require_namespaces
    use_oldest
    bootstrap_on_rhel_8
    on_rhel_8 kit/configure --prefix="$PWD/prefix" --enable-audit --enable-werror
    run -0 on_rhel_8 "$kit/test/isolated" make install installcheck check
    contains "$output" 'all intact' 'PASS: unit-tests'
    contains "$(prefix/bin/ucx-tune --version)" 'ucx-tune '
}

@test "with bash 4.4, make 4.2.1 and only the tarball's ucx-audit, an optimised build becomes RPMs, debs and a tarball" {
    built_on_rhel_8
    mkdir bin
    ln -s "$rhel"/bin/{bash,make} "$tools/bin/ucx-audit" bin
    export PATH=$PWD/bin:/usr/bin:/bin HOME=$PWD CPPFLAGS=-I$PWD/too-old
    install -D /dev/null too-old/fmt/format.h
    configure_lean --enable-audit=check --enable-optimizations
    make rpm deb tarball
    contains "$(ls packages)" .rpm .deb .tar.gz
    lacks "$(ls packages)" ucx-audit
}

@test "Clang 10 compiles the tools" {
    use_oldest
    conda_env clang-10 clangxx=10
    check_syntax "$conda/bin/clang++" --target=x86_64-conda-linux-gnu --gcc-toolchain="$rhel" \
        --sysroot="$rhel/x86_64-conda-linux-gnu/sysroot" -isystem "$rhel/include"
}

@test "the tools compile with the libraries of Ubuntu 22.04" {
    conda_env ubuntu-22.04 --no-deps fmt=8.1.1 nlohmann_json=3.10.5
    check_syntax c++ -isystem "$conda/include"
}
