#!/usr/bin/env bats
# doctor's verdicts and paths against UCX's own programs, on this machine. test/rdma does the same with an adapter.
. "$BATS_TEST_DIRNAME/../lib/agreement.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    require_namespaces
    use_release
}

@test "for drawn settings and faults, it says what ucx_info then does" {
    cc "$cases/no_process_vm.c" -o filtered
    start_drawing 3
    for version in 1.13.1 1.16.0 1.19.1 1.22.0; do
        use_ucx "$version"
        for ((round = 0; round < rounds; round++)); do
            draw_settings d0 lo d0,lo
            draw fault : : 'ip link set d0 down' 'set -- ./filtered "$@"' 'mount -t tmpfs -o ro none /dev/shm' \
                'ip link add br0 type bridge; ip link set d0 master br0; ip address add 192.0.2.2/24 dev br0; ip link set br0 up; sleep 1'
            # shellcheck disable=SC2154
            agrees networked "$fault"
        done
    done
}

# by_perftest TEST CALL: prints the transports in the table of protocols that ucx_perftest gets for that call.
by_perftest() {
    # shellcheck disable=SC2016
    UCX_PROTO_INFO=y networked : timeout 60 sh -c '"$0" >/dev/null & until ss -lt | grep -q 13337; do sleep 0.05; done
        "$0" 127.0.0.1 -t "$1" -s 1048576 -n 1 -w 1 && wait' "$ucx/bin/ucx_perftest" "$1" |
        awk -F'|' -v call="$2" '/ cfg#/ { inside = 0 } index($0, call) { inside = 1; rows = ""; next }
            inside && $2 ~ /^ *[0-9]/ { rows = rows " " $(NF - 1) } END { print rows }' | grep -oE '[a-z]+/' | tr -d / | uniq | xargs
}

@test "its paths of put and get are those that ucx_perftest takes" {
    use_ucx 1.19.1
    for UCX_TLS in all posix,tcp; do
        run -0 networked : "$audit" doctor --json --run "$ucx"
        same "$(path_of node put); $(path_of node get)" "$(by_perftest ucp_put_bw 'ucp_put*'); $(by_perftest ucp_get 'ucp_get*')"
    done
}
