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

# two_ranks [SETTING]: each has a Soft-RoCE device of its own, and rank 1 has the setting. Sets $output to what nodes says.
two_ranks() {
    # shellcheck disable=SC2016
    run in_guest bash -c 'for rank in 0 1; do
            settings=(PMI_RANK=$rank PMI_SIZE=2 UCX_TLS=rc UCX_NET_DEVICES=rxe1$rank:1)
            if ((rank == 1)); then settings+=("${@:2}"); fi
            unshare --uts sh -c "hostname n$rank; exec \"\$@\"" sh env "${settings[@]}" "$0" doctor --json --timeout 60 --peers /dev/shm/meet "$1" >/dev/shm/rank$rank &
        done; wait; "$0" nodes /dev/shm/rank0 /dev/shm/rank1' "$audit" "$ucx" "$@"
}

@test "two ranks exchange messages between two Soft-RoCE devices, and a wrong GID index on one is named" {
    use_ucx 1.19.1
    # shellcheck disable=SC2016
    in_guest sh -ec 'modprobe veth; ip link add wire0 type veth peer name wire1; sysctl net.ipv4.conf.all.accept_local=1
        for end in 0 1; do ip address add 198.51.100.1$end/24 dev wire$end; ip link set wire$end up; rdma link add rxe1$end type rxe netdev wire$end; done'
    two_ranks
    contains "$output" '1 of 1 pairs exchanged messages, over rc_verbs'
    two_ranks UCX_IB_GID_INDEX=0
    contains "$output" "n1: UCX_IB_GID_INDEX is '0', and on most nodes unset" 'reaches none of its partners' '0 of 1 pairs'
}
