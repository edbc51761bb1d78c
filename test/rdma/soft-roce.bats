#!/usr/bin/env bats
# Real messages over a verbs device. test/matrix/guest.bats has the other builds, faults and versions.
. "$BATS_TEST_DIRNAME/../lib/guest.bash"

setup_file() {
    use_release
    build_ping release "$prefix"
    use_ucx 1.19.1
    boot_guest
}

teardown_file() {
    stop_guest
}

setup() {
    use_release
}

@test "the release build sends over rc_verbs, once doctor's remedy for too little locked memory is followed" {
    recovers_from_low_lock_limit release
}

@test "for drawn settings and faults, doctor says what ucx_info then does" {
    start_drawing 1
    for ((round = 0; round < rounds; round++)); do
        agrees_in_guest 1.19.1
    done
}
