#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

@test "a linker that Libtool rejects stops configure before UCX is touched, in the linker's words" {
    run -1 "$kit/configure" --host=powerpc64le-linux-gnu LD="$cases/no-shared-ld"
    contains "$output" no-shared-ld 'unrecognised emulation mode' --disable-shared
    [[ ! -e _ucx/src ]]
}

@test "a host with no compiler, or the wrong one, is refused" {
    run -1 "$kit/configure" --host=sparc64-linux-gnu
    contains "$output" 'there is no sparc64-linux-gnu-gcc'
    run -1 "$kit/configure" --host=powerpc64le-linux-gnu CC=cc
    contains "$output" 'not for --host'
}
