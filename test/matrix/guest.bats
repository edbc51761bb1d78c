#!/usr/bin/env bats
# Real RDMA, and doctor against each fault that a node can have. Each test leaves the guest sound.
. "$BATS_TEST_DIRNAME/../lib/guest.bash"
. "$BATS_TEST_DIRNAME/../lib/packages.bash"

setup_file() {
    mkdir -p "$guest"
    cd "$guest" || return
    use_release
    build_ping release "$prefix"
    # shellcheck disable=SC2016
    built tuned tuned --with-pgo-training='ucx_info -v >site-training-ran'
    build_ping tuned "$prefix"
    packaged rpm rpm
    rm -rf root
    unpack_rpms ucx ucx-devel ucx-cma ucx-ib
    build_ping rpm "$PWD/root/usr" "$(find "$PWD/root" -name libucp.so.0 -printf %h)"
    conda_env 1.22.0-whole ucx=1.22.0
    build_ping conda "$conda"
    # Without its dependencies it gets Debian 12's libibverbs, which is too old for it.
    conda_ucx 1.22.0
    build_ping conda-alone "$conda"
    use_ucx 1.16.0
    use_ucx 1.19.1
    mpicc.openmpi "$cases/mpi_threads.c" -o open-mpi
    apt-get download ibverbs-providers
    boot_guest
    set_lock_limit unlimited
}

teardown_file() {
    stop_guest
}

setup() {
    use_release
}

# for_both FUNCTION: with an old UCX and a new one.
for_both() {
    "$1" release
    "$1" conda
}

@test "the release and tuned builds, the RPMs and conda-forge's 1.22.0 send checked messages over rc_verbs" {
    for program in release tuned rpm conda; do
        works rc_verbs "$program"
    done
}

@test "Open MPI runs over rc_verbs with the flags that doctor names, and takes another way without" {
    settings+=("LD_LIBRARY_PATH=$(find "$guest/root" -name libucp.so.0 -printf %h)" HOME=/tmp/nobody TMPDIR=/dev/shm)
    run -0 as_user "$audit" doctor --json "$guest/open-mpi"
    contains "$(jq -r .libdir <<<"$output")" "$guest/root"
    same "$(jq .open_mpi.chooses_ucx <<<"$output")" false
    read -ra flags < <(jq -r .open_mpi.flags <<<"$output")
    same "${flags[*]}" '--mca pml ucx'
    launch=(mpirun.openmpi --oversubscribe -n 2 --mca pml_base_verbose 10)
    run -0 as_user "${launch[@]}" "$guest/open-mpi"
    contains "$output" 'component ob1 selected' 'sum 3'
    run -0 as_user UCX_LOG_LEVEL=info "${launch[@]}" "${flags[@]}" "$guest/open-mpi"
    contains "$output" 'component ucx selected' 'tag(rc_verbs/rxe0:1' 'sum 3'
}

@test "doctor warns of the UCX that drops Soft-RoCE's packets, and of no other" {
    settings=(UCX_TLS=rc)
    run -1 as_user "$audit" doctor --json --timeout 60 "$guest/release"
    contains "$(findings_of error)" 'over rc_verbs, UCX hangs'
    contains "$(findings_of warning)" 'set UCX_UD_VERBS_ETH_DGID_CHECK=n'
    run ! as_user "$guest/release"
    run -0 as_user "$audit" doctor --strict "$guest/conda"
    works rc_verbs conda
}

@test "for drawn settings and faults, doctor says what each version's ucx_info then does" {
    start_drawing 3
    for version in 1.13.1 1.16.0 1.19.1 1.22.0; do
        for ((round = 0; round < rounds; round++)); do
            agrees_in_guest "$version"
        done
    done
}

@test "a RoCE port that UCX offers and cannot use is not usable, and the path over tcp is named with its cause" {
    settings=(UCX_IB_GID_INDEX=3)
    run -1 as_user "$audit" doctor --json --timeout 240 --need rc "$guest/conda"
    same "$(path_of network tag)" tcp
    contains "$(findings_of error)" 'UCX_IB_GID_INDEX=3 names an empty GID of rxe0:1, so messages to a peer across the network go over tcp'
    settings=(UCX_IB_GPU_DIRECT_RDMA=yes)
    run -1 as_user "$audit" doctor --json --timeout 240 "$guest/conda"
    contains "$(findings_of error)" "UCX does not offer it, and says: rxe0: Couldn't enable GPUDirect" 'try without UCX_IB_GPU_DIRECT_RDMA'
}

lose_driver() {
    in_guest sh -ec 'rdma link delete rxe0; rmmod rdma_rxe'
    is_stopped rc_verbs "$1" device 'no RDMA adapter is here'
    contains "$remedy" Soft-RoCE
    # With no --need, hardware that is not here is no fault.
    run -0 in_guest "$audit" doctor "$guest/$1"
    add_adapter
    works rc_verbs "$1"
}

@test "no driver" {
    for_both lose_driver
}

lose_device_file() {
    in_guest rm /dev/infiniband/uverbs0
    is_stopped rc_verbs "$1" device 'rxe0 is here, but /dev/infiniband/uverbs0 is not'
    contains "$remedy" "load the adapter's driver anew"
    # Hardware that is here and cannot be used is an error even so.
    run -1 in_guest "$audit" doctor "$guest/$1"
    in_guest sh -ec 'rdma link delete rxe0; rmmod rdma_rxe'
    add_adapter
    works rc_verbs "$1"
}

@test "no device file" {
    for_both lose_device_file
}

lose_permission() {
    in_guest chmod 600 /dev/infiniband/uverbs0
    is_stopped rc_verbs "$1" permitted 'may not read and write /dev/infiniband/uverbs0'
    follow 'chmod 666 /dev/infiniband/uverbs0'
    works rc_verbs "$1"
}

@test "no permission" {
    for_both lose_permission
}

lose_port() {
    in_guest ip link set roce0 down
    is_stopped rc_verbs "$1" device 'the port rxe0:1 is DOWN'
    follow 'ip link set roce0 up'
    works rc_verbs "$1"
}

@test "port down" {
    for_both lose_port
}

@test "low memlock" {
    for_both recovers_from_low_lock_limit
    set_lock_limit 32768
    run -1 as_user "$audit" doctor --no-run --need rc "$guest/conda"
    contains "$output" 'locked memory is 32 MiB'
    set_lock_limit 65536
    works rc_verbs conda
    run -1 as_user "$audit" doctor --strict "$guest/conda"
    contains "$output" 'locked memory is 64 MiB, and UCX asks for 128 MiB'
    set_lock_limit unlimited
    # Root may lock what it likes.
    in_guest prlimit --memlock=65536 env "${settings[@]}" sh -ec "'$audit' doctor --need rc '$guest/conda'; '$guest/conda'"
}

@test "--pid has that process's limits and rights, and not doctor's" {
    # shellcheck disable=SC2016
    run -1 in_guest bash -c 'prlimit --memlock=65536 setpriv --reuid 65534 --regid 65534 --clear-groups env UCX_TLS=rc "$1/bin/ucx_perftest" >/dev/null &
        until grep -q libuct /proc/$!/maps; do sleep 1; done
        "$0" doctor --json --pid $!; status=$?; kill -9 $!; exit $status' "$audit" "$prefix"
    contains "$(verdict_on rc_verbs)" 'locked memory is 64 KiB'
    contains "$(verdict_on tcp)" UCX_TLS=rc
}

@test "an old libibverbs" {
    is_stopped rc_verbs conda-alone loads 'needs version IBVERBS_1.16 of libibverbs.so.1'
    contains "$remedy" 'install a newer' 'rdma-core (conda)' LD_LIBRARY_PATH
    conda_env 1.22.0-whole ucx=1.22.0
    settings+=("LD_LIBRARY_PATH=$conda/lib")
    works rc_verbs conda-alone
}

@test "no provider" {
    for file in /etc/libibverbs.d/rxe.driver /usr/lib/*/libibverbs/librxe-*.so; do
        in_guest rm "$file"
        is_stopped rc_verbs release device 'rxe0 needs the provider rxe'
        contains "$remedy" 'install ibverbs-providers'
        in_guest dpkg-deb -x "$guest"/ibverbs-providers_*.deb /
        works rc_verbs release
    done
}

choose_wrongly() {
    local sound=("${settings[@]}")
    settings=("${sound[@]}" "UCX_TLS=rc_vrebs,ud_verbs")
    is_stopped rc_verbs "$1" selected 'UCX_TLS=rc_vrebs,ud_verbs (the environment) leaves it out'
    run as_user "$audit" doctor --json --no-run "$guest/$1"
    contains "$(findings_of warning)" "names 'rc_vrebs', which is no transport; write rc_verbs"
    settings=("${sound[@]}" "UCX_TLS=rc_verbs,ud_verbs")
    works rc_verbs "$1"

    settings=("${sound[@]}" UCX_TLS=rc_verbs)
    is_stopped rc_verbs "$1" selected 'write rc in UCX_TLS'
    settings=("${sound[@]}" UCX_NET_DEVICES=mlx5_0:1)
    is_stopped rc_verbs "$1" selected 'UCX_NET_DEVICES=mlx5_0:1 (the environment) leaves it out; unset it, or let it take rxe0:1'
    settings=("${sound[@]}" UCX_NET_DEVICES=rxe0:1)
    works rc_verbs "$1"
    settings=("${sound[@]}")
}

@test "a wrong UCX_TLS or UCX_NET_DEVICES" {
    for_both choose_wrongly
}

@test "from files alone, doctor's transports and devices are UCX's, for each way to choose them" {
    conda_env 1.22.0-whole ucx=1.22.0
    for ucx in "$prefix" "$conda"; do
        for setting in UCX_TLS={all,ib,ud,^rc,^ud,^ud\,ud:aux,^ib,rc_v\,sm,\\rc_verbs\,tcp,ud:aux\,self} UCX_MODULES={^ib,^ib\,rdmacm,cma} \
            UCX_NET_DEVICES={rxe0,^rxe0:1,^lo,'rxe[0-1]:1',lo\,rxe0:1,all\,lo}; do
            offered=$(in_guest env "$setting" "$ucx/bin/ucx_info" -p -u t | awk '/resource.*flags --/ { sub(/\/memory.*/, "", $NF); print $NF }' | sort -u)
            run in_guest env "$setting" "$audit" doctor --json --no-run "$ucx"
            usable=$(jq -r '.transports[] | select(.usable and .name != "rdmacm" or (.reason // "" | contains("cannot connect"))) |
                .name + (if .usable then (.devices // [""])[] else "rxe0:1" end | sub("^(?=.)"; "/"))' <<<"$output" | sort -u)
            same "$ucx $setting $usable" "$ucx $setting $offered"
        done
    done
}

fill_shared_memory() {
    settings=(UCX_TLS=posix)
    in_guest sh -c 'mount -o remount,size=64m /dev/shm; cat /dev/zero >/dev/shm/stale 2>/dev/null; true'
    is_stopped posix "$1" device '/dev/shm is full'
    follow 'mount -o remount,size=8g /dev/shm'
    works posix "$1"
    in_guest rm /dev/shm/stale
}

@test "a full /dev/shm" {
    for_both fill_shared_memory
}

try_ptrace_scopes() {
    for scope in 0 1; do
        in_guest sysctl "kernel.yama.ptrace_scope=$scope"
        works cma "$1"
    done
    in_guest sysctl kernel.yama.ptrace_scope=2
    is_stopped cma "$1" permitted 'ptrace_scope is 2'
    # Root has CAP_SYS_PTRACE, which only some builds ask for.
    run in_guest env "${settings[@]}" "$audit" doctor --need cma "$guest/$1"
    same "$status" "$(in_guest env "${settings[@]}" "$guest/$1" --list | grep -c -m1 "transport 'cma' is not available")"
    follow 'sysctl kernel.yama.ptrace_scope=1'
    works cma "$1"
}

@test "each ptrace_scope" {
    settings=("UCX_TLS=posix,cma")
    for_both try_ptrace_scopes
    in_guest sysctl kernel.yama.ptrace_scope=3
    is_stopped cma release permitted 'ptrace_scope is 3'
    is_stopped cma conda permitted 'put kernel.yama.ptrace_scope=1 in /etc/sysctl.d and reboot'
    run ! in_guest sysctl kernel.yama.ptrace_scope=1
    # This guest forgets its files when it reboots, so the setting is made afterwards.
    stop_guest
    boot_guest
    set_lock_limit unlimited
    in_guest sysctl kernel.yama.ptrace_scope=1
    works cma conda
}
