# shellcheck shell=bash disable=SC2154 # bats' run sets $output.
# What the tests of doctor and nodes share.
# shellcheck source=test/lib/seeded.bash
. "${BASH_SOURCE[0]%/*}/seeded.bash"

# verdict_on TRANSPORT: for the report in $output, prints "usable", "unknown", or "STEP: REASON; REMEDY".
verdict_on() {
    jq -r --arg name "$1" '.transports[] | select(.name == $name) |
        if .usable then "usable" elif .usable == null then "unknown" else "\(.step): \(.reason); \(.remedy)" end' <<<"$output"
}

# findings_of SEVERITY: for the report in $output, prints "MESSAGE; REMEDY" for each.
findings_of() {
    jq -r --arg severity "$1" '.findings[] | select(.severity == $severity) | "\(.message); \(.remedy)"' <<<"$output"
}

# examine ARGUMENT...: sets $output to doctor's report. This machine may have faults of its own, so the status may be 1.
examine() {
    output=$("$audit" doctor --json "$@") || (($? == 1))
}

# variables_of PREFIX: prints NAME=DEFAULT for each variable that UCX lists, under each of its names.
variables_of() {
    "$1/bin/ucx_info" -c -f -a | awk '
        /^# inherits:/ { gsub(/,/, ""); for (i = 3; i <= NF; i++) inherited[$i] }
        /^UCX_[A-Z0-9_]*=/ {
            print
            for (name in inherited) print name substr($0, index($0, "="))
            delete inherited
        }' | grep -v '(deprecated)'
}

# agrees_on_values PREFIX: for one variable of each syntax, doctor refuses just the values that UCX does.
agrees_on_values() {
    local names value
    local values=('' ' ' 0 1 7 -3 1.5 3x '8 k' 8k 8KB 8kib 2T '"8"' 0x1f 0x y N yes on OFF try maybe auto AUTO inf Inf all 'all,x' '^all'
        5ms 5MS 2us 1m 1h 1e-6 5000MBs 10Gbps 1Kb/s 3mbs 1-4 1- HUP SIGUSR1 usr2 bogus 'a,b' ',' '1,' '1,,2' host 'host,cuda' 'x:1GBs' 'intra:1k,inter:auto'
        'intra:1k' 'auto,intra:2k' 'sideways:1k' 'auto,sys:5GBs' 'bogus,1' 'bogus,intra:1,inter:2' 'intra:bogus,intra:1,1')
    mapfile -t names < <("$1/bin/ucx_info" -c -f | awk '/^# syntax:/ { syntax = $0 }
        /^UCX_[A-Z0-9_]*=/ && !/MODULE|PLUGIN/ && !seen[syntax]++ { sub(/=.*/, ""); print }')
    cc "$cases/parse_settings.c" -o parse_settings -I"$1/include" -L"$1/lib" -Wl,--no-as-needed -lucp -luct -lucs -Wl,-rpath,"$1/lib"
    for value in "${values[@]}"; do printf '%s\n' "${names[@]/%/=$value}"; done | ./parse_settings |
        awk '/^> / { setting = substr($0, 3) } /Invalid value for/ { print setting }' | sort -u >by-ucx
    for value in "${values[@]}"; do env "${names[@]/%/=$value}" "$audit" doctor --no-run "$1" || true; done |
        sed -n 's/.*UCX refuses the value of \(.*\) (the environment)$/\1/p' | sort -u >by-doctor
    [[ -s by-ucx ]] && diff by-ucx by-doctor || return
    report "${1##*/conda/}: UCX and doctor refuse the same $(wc -l <by-ucx) of $((${#names[@]} * ${#values[@]})) settings"
}

# make_mock_gpu PREFIX: writes ./gpu, with the libraries of a driver and a runtime for that UCX's CUDA modules.
make_mock_gpu() {
    local succeed='cuInit|cuCtx(Push|Pop|Set|Sync).*|cuDevicePrimaryCtxRelease.*|cuEvent.*|cuStream.*|cuMem(Free|Host).*|cuPointerSet.*|cuIpcClose.*|nvmlInit.*'
    local runtime
    mkdir gpu
    { nm -Dju "$1"/lib/ucx/libuc[tm]_cuda.so.0; printf '%s\n' cuCtxSetCurrent cuCtxSynchronize; } | sed 's/@.*//' | sort -u |
        sed -nE "s/^($succeed)\$/__attribute__((weak)) int &(void) { return 0; }/p; s/^(cu|nvml).*/__attribute__((weak)) int &(void) { return 801; }/p" >others.c
    runtime=$(readelf -d "$1"/lib/ucx/libuc[tm]_cuda.so.0 | grep -o -m1 'libcudart[.a-z0-9]*')
    cc -shared -fPIC "$cases/mock_gpu.c" others.c -o gpu/libcuda.so.1 -Wl,-Bsymbolic &&
        cc -shared -fPIC others.c -o "gpu/$runtime" -Wl,--default-symver,-soname,"$runtime" &&
        ln -s libcuda.so.1 gpu/libnvidia-ml.so.1
}

# networked FAULT COMMAND...: runs it with a private network that has d0, after the shell code FAULT.
networked() {
    isolated unshare --mount sh -ec 'mount -t sysfs sysfs /sys; ip link add d0 type veth peer name d1
        ip address add 192.0.2.1/24 dev d0; ip link set d1 up; ip link set d0 up
        until grep -q up /sys/class/net/d0/operstate; do sleep 0.05; done
        '"$1"'; exec "$@"' sh "${@:2}"
}

# path_of PEER OPERATION [MEMORY [PEER-ERRORS]]: for the report in $output, prints the transports.
path_of() {
    jq -r --arg wanted "$1 $2 ${3-host} ${4-false}" '.paths[] |
        select("\(.peer) \(.operation) \(.memory) \(.peer_errors)" == $wanted) | .transports | join(" ")' <<<"$output"
}
