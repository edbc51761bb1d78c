#!/usr/bin/env bats
# Real messages over a verbs device. test/matrix/guest.bats has the other builds and the other faults.
. "$BATS_TEST_DIRNAME/../lib/guest.bash"

teardown() {
    stop_guest
}

@test "the release build sends over rc_verbs, once doctor's remedy for too little locked memory is followed" {
    use_release
    build_ping release "$prefix"
    boot_guest
    recovers_from_low_lock_limit release
}
