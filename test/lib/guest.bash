# shellcheck shell=bash disable=SC2154 # bats' run sets $output.
# A qemu guest with a Soft-RoCE adapter and no network device. It sees this machine's files, and its changes
# stay in its memory. Kernel settings, drivers and device files are changed only there.
# shellcheck source=test/lib/agreement.bash
. "${BASH_SOURCE[0]%/*}/agreement.bash"

# It is below the scratch directory, because the guest's other user must be able to enter it.
guest=$scratch/guests/${BATS_TEST_FILENAME##*/}

# For setup_file. The guest caches what it has looked at, so build all that it needs first.
boot_guest() {
    [[ $(uname -m) == x86_64 ]] || lacking 'the guest is an x86-64 machine'
    require qemu-system-x86_64
    require apt-get
    once guest-image "$kit/test/vm/make-image"
    mkdir -p "$guest"
    rm -f "$guest"/line.{in,out}
    mkfifo "$guest"/line.{in,out}
    "$kit/test/vm/boot" "$scratch/guest-image" "$guest" >"$guest/qemu.log" 2>&1 3>&- &
    echo $! >"$guest/pid"
    same "$(answer_of_guest)" ready
    in_guest sh -ec 'ip link set lo up; ip link add roce0 type dummy; ip address add 192.0.2.1/24 dev roce0; ip link set roce0 up'
    add_adapter
}

add_adapter() {
    in_guest sh -ec 'modprobe -a rdma_rxe rdma_ucm; rdma link add rxe0 type rxe netdev roce0'
}

# For teardown_file.
stop_guest() {
    if [[ -f $guest/pid ]]; then
        kill "$(<"$guest/pid")"
        rm "$guest/pid"
    fi
}

answer_of_guest() {
    local answer
    read -r -t 600 answer <>"$guest/line.out" || fail "the guest does not answer:"$'\n'"$(tail "$guest"/{qemu.log,console})" >&2 || return
    echo "$answer"
}

# in_guest COMMAND...: runs it there as root, with an empty environment.
in_guest() {
    local status
    echo "${*@Q}" >"$guest/job"
    echo job 1<>"$guest/line.in"
    status=$(answer_of_guest) || return
    cat "$guest/job.out"
    return "$status"
}

# build_ping NAME PREFIX [LIBDIR]: writes $guest/NAME, which is bound to that UCX.
build_ping() {
    local libdir=${3-$2/lib}
    mkdir -p "$guest"
    cc -DMAX_SECONDS=60 "$kit/examples/ping.c" -o "$guest/$1" -I"$2/include" -L"$libdir" -lucp -Wl,--disable-new-dtags,-rpath,"$libdir"
}

# as_user COMMAND...: runs it in the guest after a login of a user with no privileges, with the variables in $settings.
as_user() {
    local command=(env "${settings[@]}" "$@")
    in_guest su nobody --shell /bin/bash --command "${command[*]@Q}"
}

# works TRANSPORT PROGRAM: doctor calls it usable, and messages arrive intact where UCX offers it.
works() {
    run as_user "$audit" doctor --json --timeout 240 --need "$1" "$guest/$2"
    same "$status $(verdict_on "$1")" '0 usable' || fail "$output" || return
    run -0 as_user "$guest/$2" --list
    contains "$output" " $1/" 'all intact'
}

# is_stopped TRANSPORT PROGRAM STEP CAUSE: doctor says so, and UCX really does without it or fails. Sets $remedy.
is_stopped() {
    run -1 as_user "$audit" doctor --json --timeout 240 --need "$1" "$guest/$2"
    remedy=$(verdict_on "$1")
    contains "$remedy" "$3: " "$4" || return
    # A UCX that cannot lock memory repeats its error for ever.
    # shellcheck disable=SC2016
    run as_user sh -c '"$0" --list 2>&1 | head -n 200' "$guest/$2"
    if [[ $output == *" $1/"* && $output == *'all intact'* ]]; then fail "UCX used $1 all the same:"$'\n'"$output"; fi
}

# follow COMMAND: runs in the guest the shell text that $remedy holds.
follow() {
    contains "$remedy" "$1" && in_guest sh -ec "$1"
}

# set_lock_limit KIB: for the next logins.
set_lock_limit() {
    in_guest sh -c "echo '* - memlock $1' >/etc/security/limits.conf"
}

# recovers_from_low_lock_limit PROGRAM
recovers_from_low_lock_limit() {
    set_lock_limit 64
    is_stopped rc_verbs "$1" permitted 'locked memory is 64 KiB'
    contains "$remedy" "add '* - memlock unlimited' to /etc/security/limits.conf"
    in_guest sh -c "echo '* - memlock unlimited' >>/etc/security/limits.conf"
    works rc_verbs "$1"
}

# agrees_in_guest VERSION: for settings and a fault that are drawn. Call use_ucx for it before the guest boots.
agrees_in_guest() {
    local settings fault
    use_ucx "$1"
    draw_settings rxe0:1 roce0 rxe0:1,lo
    draw fault : : 'export UCX_IB_GID_INDEX=3' 'export UCX_IB_GPU_DIRECT_RDMA=yes' 'mount -t tmpfs none /dev/infiniband' \
        'mount -t tmpfs none /etc/libibverbs.d; export RDMAV_DRIVERS=none'
    agrees in_guest unshare --mount sh -ec "$fault"'; exec "$@"' sh
}

# With only RC for data, a message that arrives has come over it. Before 1.19, UD drops Soft-RoCE's packets.
settings=(UCX_TLS=rc UCX_UD_VERBS_ETH_DGID_CHECK=n)
