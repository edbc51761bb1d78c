#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

@test "the tools build with --enable-werror, and pass the unit tests under ASan and UBSan" {
    use_release
    "$kit/configure" --with-ucx="$prefix" --enable-audit --enable-werror \
        CXXFLAGS='-O0 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS'
    make -C src -j2 check || fail "$(<src/test-suite.log)"
    src/ucx-audit verify "$prefix"
    src/ucx-audit abi "$prefix" "$prefix"
    src/ucx-audit which "$prefix/bin/ucx_info"
}
