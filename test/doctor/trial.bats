#!/usr/bin/env bats
# What doctor does when it starts UCX: the paths, a UCX that breaks, and what it must not run or leave behind.
. "$BATS_TEST_DIRNAME/../lib/doctor.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    require_namespaces
    use_release
}

# spoil FILE CODE: has that library run the C code as it loads.
spoil() {
    echo "__attribute__((constructor)) void start(void) { $2; }" |
        cc -w -shared -fPIC -include stdlib.h -include unistd.h -include stdio.h -x c - -o "fault-${1##*/}"
    patchelf --add-needed "$PWD/fault-${1##*/}" "$1"
}

# make_nixl PREFIX: writes a file with the name of NIXL's plug-in, which links that UCX.
make_nixl() {
    echo | cc -shared -x c - -o libplugin_UCX.so -Wl,--no-as-needed -L"$1/lib" -lucp -Wl,-rpath,"$1/lib"
}

# leaves_nothing COMMAND...: runs it with shared memory of its own, and fails with 9 if some is left.
leaves_nothing() {
    # shellcheck disable=SC2016
    networked 'mount -t tmpfs none /dev/shm' unshare --ipc sh -c '"$@"; status=$?
        if ls /dev/shm | grep . || ipcs -m | grep ^0x; then exit 9; fi; exit $status' sh "$@"
}

@test "a sound node has a path for each peer and operation, and no fault" {
    unset UCX_TLS
    run -0 leaves_nothing "$audit" doctor --json --strict --run "$prefix"
    same "$(path_of node tag); $(path_of node tag host true); $(path_of network get)" 'sysv cma; tcp; tcp'
    same "$(jq -c '[(.paths | length), .confirmed, .not_run]' <<<"$output")" '[12,["self","posix","sysv","tcp","cma"],null]'
    contains "$(findings_of note)" 'with peer error handling' 'set UCX_MM_ERROR_HANDLING=y'
    UCX_MM_ERROR_HANDLING=y run -0 networked : "$audit" doctor --run "$prefix"
    contains "$output" 'in this node  sysv cma for tag' 'across nodes  tcp'
    lacks "$output" 'go over tcp'
}

@test "tcp inside a node is a warning that names the setting, even one that the files do not explain" {
    for setting in UCX_TLS=tcp UCX_TLS=^sysv,posix UCX_SHM_DEVICES=none; do
        run -1 networked : env UCX_TLS=all "$setting" "$audit" doctor --json --strict --run "$prefix"
        contains "$(findings_of warning | grep 'on this node go over tcp')" "${setting%=*}"
    done
    UCX_TLS=tcp run -0 networked : "$audit" doctor --strict --run --need tcp "$prefix"
}

@test "NIXL's paths are those with peer error handling, and Open MPI's settings have a prefix" {
    make_nixl "$prefix"
    run -1 "$audit" doctor --json ./libplugin_UCX.so
    contains "$(findings_of error)" 'no transport reaches a peer on this node; set UCX_MM_ERROR_HANDLING=y'
    UCX_MM_ERROR_HANDLING=y run -0 "$audit" doctor ./libplugin_UCX.so
    run -0 "$audit" doctor --json --no-run ./libplugin_UCX.so
    contains "$(findings_of warning)" 'NIXL asks for peer error handling'

    mpicc.openmpi "$cases/mpi_threads.c" -o program
    MPI_UCX_TLS=posix examine ./program
    same "$(path_of node tag)" posix
    contains "$(verdict_on sysv)" 'UCX_TLS=posix (MPI_UCX_TLS in the environment) leaves it out'
}

@test "a module that crashes, exits or hangs as it loads is named, the rest is reported, and no shared memory is left" {
    for case in 'abort():crashes (Aborted)' 'exit(0):exits with status 0' '_exit(3):exits with status 3' 'pause():hangs for 4 s'; do
        rm -rf ucx
        cp -a "$prefix" ucx
        spoil ucx/lib/ucx/libuct_ib.so.0 "${case%%:*}"
        run -1 leaves_nothing "$audit" doctor --json --run --timeout 4 ucx
        contains "$(findings_of error)" "with its module ib, UCX ${case#*:} while opening its modules" 'UCX_MODULES=^ib'
        same "$(verdict_on knem) $(jq -c '[.glibc_suffices, .confirmed]' <<<"$output")" 'built: not built; build --with-knem [true,[]]'
    done
    run -0 "$audit" doctor --no-run ucx
    spoil ucx/lib/libucp.so.0 'puts("last words"); abort()'
    run -1 "$audit" doctor --json ucx
    contains "$(findings_of error)" 'UCX crashes (Aborted) while loading its libraries: last words'
    lacks "$output" 'its module'
}

@test "a transport that is offered, and that crashes, hangs or spoils a message, is not usable" {
    export UCX_POSIX_USE_PROC_LINK=n
    for case in 'abort():crashes (Aborted)' 'pause():hangs for 2 s' 'return local->iov_len:the check of the bytes that arrived failed'; do
        echo "struct vector { void *base; long iov_len; }; long process_vm_readv(int process, struct vector *local) { ${case%%:*}; }" |
            cc -w -shared -fPIC -x c - -o fault.so
        run -1 leaves_nothing env LD_PRELOAD="$PWD/fault.so" "$audit" doctor --json --run --timeout 8 "$prefix"
        contains "$(findings_of error)" 'for a peer on this node over cma, UCX ' 'while sending a large message' "${case#*:}"
        same "$(jq -c .confirmed <<<"$output") $(path_of node tag)" '["self","posix","sysv"] '
    done
    echo 'long process_vm_readv(void) { pause(); }' | cc -w -shared -fPIC -x c - -o fault.so
    # A signal ends it long before its own limit, or the status would be that of a kill.
    run -124 leaves_nothing timeout --foreground --kill-after 60 2 env LD_PRELOAD="$PWD/fault.so" "$audit" doctor --run --timeout 4000 "$prefix"
}

@test "a healthy GPU gives no fault, and a get that falls to tcp is named with its setting" {
    conda_ucx 1.19.1
    make_mock_gpu "$conda"
    export LD_LIBRARY_PATH=$PWD/gpu UCX_TLS=all
    run -0 networked : "$audit" doctor --json --run --strict --need cuda "$conda"
    same "$(path_of node put cuda); $(path_of node get cuda true); $(verdict_on cuda_ipc)" 'cuda_ipc; tcp; usable'
    contains "$(findings_of note)" 'from cuda memory go over sysv' 'set UCX_CUDA_IPC_ENABLE_GET_ZCOPY=on'
    make_nixl "$conda"
    run -0 networked : "$audit" doctor --json --run ./libplugin_UCX.so
    contains "$(findings_of warning)" 'with peer error handling go over tcp, although cuda_ipc works; set UCX_CUDA_IPC_ENABLE_GET_ZCOPY=on'
    MOCK_GPU_LOSES_BYTES=1 run -1 networked : "$audit" doctor --json --run --need cuda "$conda"
    contains "$(verdict_on cuda_copy)" 'the check of the bytes that arrived failed'
    MOCK_GPU_LOSES_BYTES=1 run -0 networked : "$audit" doctor --run --strict --need sm "$conda"
    UCX_CUDA_IPC_ENABLE_GET_ZCOPY=on run -0 networked : "$audit" doctor --json --run "$conda"
    same "$(path_of node get cuda true)" cuda_ipc
    UCX_PROTO_ENABLE=n run -0 networked : "$audit" doctor --json --run "$conda"
    same "$(findings_of warning)" "UCX_PROTO_ENABLE=n (the environment) takes UCX's old protocols, which can be far slower between GPUs; remove that setting"

    rm -r gpu
    conda_ucx 1.22.0
    make_mock_gpu "$conda"
    run -0 networked : "$audit" doctor --json --run --strict --need cuda "$conda"
    same "$(path_of node tag cuda)" 'sysv cuda_ipc'
    UCX_TLS=sm,cuda_ipc run -1 "$audit" doctor --need cuda "$conda"
    contains "$output" 'add cuda_copy to UCX_TLS'
    MOCK_GPU_IS_TAKEN=1 run -0 networked : "$audit" doctor --json --run --strict --need cuda "$conda"
    contains "$(findings_of note)" 'the paths from cuda memory are unknown'
}

@test "a library that a module gets through the program is loaded too, unless doctor has an older one of its own" {
    cp -a "$prefix" ucx
    mkdir own
    echo 'int newer(void) { return 0; }' | cc -shared -fPIC -x c - -o own/libdep.so.1 -Wl,-soname,libdep.so.1
    patchelf --add-needed libdep.so.1 ucx/lib/ucx/libuct_cma.so.0
    cc "$kit/examples/ping.c" -o app -Iucx/include -Lucx/lib -lucp -Wl,--no-as-needed own/libdep.so.1 -Wl,--enable-new-dtags,-rpath,"$PWD/ucx/lib:$PWD/own"
    contains "$(./app --list)" cma/
    run -0 "$audit" doctor --json --need cma ./app
    same "$(path_of node tag)" 'sysv cma'

    echo 'GLIBCXX_9 { newer; };' >newer.map
    echo 'int newer(void) { return 0; }' | cc -shared -fPIC -x c - -o own/libstdc++.so.6 -Wl,--version-script=newer.map,-soname,libstdc++.so.6
    echo 'int newer(void); int use(void) { return newer(); }' |
        cc -shared -fPIC -x c - -x none own/libstdc++.so.6 -o own/libdep.so.1 -Wl,-soname,libdep.so.1,-rpath,"$PWD/own"
    run -0 "$audit" doctor --json --need cma ./app
    contains "$(jq -r .not_run <<<"$output")" 'libdep.so.1 needs a newer libstdc++.so.6'
}

@test "a dead network fails only a job that needs it, and odd limits and streams change nothing" {
    export UCX_TLS=all
    fault='tc qdisc add dev lo root pfifo limit 0'
    run -0 networked "$fault" "$audit" doctor --run --timeout 4 --need sm "$prefix"
    contains "$output" 'UCX hangs for 1 s' 'across nodes  fails'
    for fault in 'ulimit -f 60000' 'exec 2>&- <&-' 'ip link delete d0'; do
        run -0 networked "$fault" "$audit" doctor --json --run --strict "$prefix"
        same "$(path_of node tag)" 'sysv cma'
    done
    contains "$(findings_of note)" 'only the loopback interface'
    run -1 networked 'mount -t tmpfs -o nr_inodes=1 none /dev/shm' "$audit" doctor --run "$prefix"
    contains "$output" 'UCX fails while' 'No space left'
}

@test "it writes to none of UCX's files, and connects only to this node's own addresses" {
    echo precious | tee log stats >profile
    UCX_TLS=all UCX_LOG_FILE=log UCX_STATS_DEST=udp:192.0.2.9 UCX_PROFILE_MODE=log UCX_PROFILE_FILE=profile UCX_MEMTRACK_DEST=file:stats \
        networked : strace -f -e trace=connect,sendto -o calls "$audit" doctor --run "$prefix"
    same "$(cat log stats profile | uniq -c | xargs)" '3 precious'
    all_among "$(grep -o 'inet_addr("[^"]*' calls | cut -d'"' -f2)" $'127.0.0.1\n192.0.2.1'
}

@test "it does not start another user's UCX unless told to, nor any with --no-run, --root, or a loader of its own" {
    ((EUID == 0)) || lacking 'only root can give a file away'
    cp -a "$prefix" ucx
    spoil ucx/lib/ucx/libuct_cma.so.0 "fclose(fopen(\"$PWD/ran\", \"w\"))"
    is_not_started() {
        examine "${@:2}"
        contains "$(jq -r .not_run <<<"$output")" "$1"
        same "$(jq -c '[.paths, .confirmed]' <<<"$output") $(verdict_on self)" '[null,null] usable'
        [[ ! -e ran ]]
    }
    is_not_started --no-run --no-run ucx
    is_not_started --root --root / "$PWD/ucx"
    cp -L "$(patchelf --print-interpreter ucx/bin/ucx_info)" loader
    patchelf --set-interpreter "$PWD/loader" ucx/bin/ucx_info
    is_not_started 'a loader of its own' ucx/bin/ucx_info
    run -2 "$audit" doctor --run ucx/bin/ucx_info
    touch ucx.conf
    for file in fault-libuct_cma.so.0 ucx/lib/ucx ucx.conf; do
        chown nobody "$file"
        is_not_started "$PWD/$file belongs to another user" ucx
        chown root "$file"
    done
    chown -R nobody ucx
    examine --run ucx
    [[ -e ran ]]
}
