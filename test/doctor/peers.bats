#!/usr/bin/env bats
# doctor --peers under real launchers. Each rank is a node of its own: a network namespace with a veth to a bridge.
# shellcheck disable=SC2016 # The faults are shell code for each node.
. "$BATS_TEST_DIRNAME/../lib/doctor.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    require_namespaces
    use_release
    export UCX_TLS=all
    launcher=(mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none --tag-output)
    ucx=$prefix seconds=60 meet=(--peers meet)
}

# launch RANKS [FAULT]: writes ./reports.
launch() {
    FAULT=${2-} "$cases/be-fabric" timeout 300 "${launcher[@]}" -n "$1" "$cases/be-node" \
        "$audit" doctor --json --timeout "$seconds" "${meet[@]}" "$ucx" >"${reports-reports}" </dev/null
}

# verdict_of RANKS [FAULT]: sets $output to what nodes says, which must be an error. No file may be left.
verdict_of() {
    launch "$@"
    prints_nothing ls -A meet
    run -1 "$audit" nodes reports
}

# A link has a rate of its own, so that a busy machine makes no node slower than the others.
shape='tc qdisc add dev eth0 root tbf rate ${rate-400}mbit burst 64k latency 100ms'

@test "a sound set gives no finding, under Open MPI's launcher and under two of MPICH's at once" {
    launch 5 "$shape"
    run -0 "$audit" nodes --strict reports
    same "${lines[0]}; ${#lines[@]}" 'n[0-4] fine; 2'
    contains "${lines[1]}" '7 of 7 pairs exchanged messages, over tcp; the median is'

    launcher=(mpirun.mpich -prepend-rank)
    reports=other launch 3 'hostname other$rank' &
    launch 3
    wait $!
    same "$(cut -d' ' -f2- reports | jq -r '.peers[] | select(.reached and .bandwidth_mb_s > 0) | .host' | sort | xargs)" 'n0 n0 n1 n1 n2 n2'
    contains "$("$audit" nodes other)" '3 of 3 pairs'
    cut -d' ' -f2- reports | head -n 1 | /usr/bin/python3 -c 'import json, jsonschema, sys; jsonschema.validate(json.load(sys.stdin), json.load(open(sys.argv[1])))' "$kit/docs/ucx-audit.schema.json"
    prints_nothing ls -A meet
}

@test "a node on another subnet is named, and not its partners" {
    conda_ucx 1.22.0
    ucx=$conda
    verdict_of 4 'if ((rank == 2)); then ip address flush dev eth0; ip address add 198.51.100.3/24 dev eth0; fi'
    contains "$output" 'n[0-1,3] fine' 'n2: reaches none of its partners' '198.51.100.0/24'
}

@test "a split in two is named" {
    seconds=12
    verdict_of 5 'if ((rank > 2)); then on_fabric ip link set eth0-$rank master switch1; fi'
    contains "$output" 'n[0-2] fine' 'n[3-4]: reach each other, but are cut off from the other nodes' 'check the switch'
}

@test "a bridge with the same address on each node is named, with and without --peers" {
    seconds=12
    docker='ip link add docker0 type bridge; ip link add in0 master docker0 up type veth peer name in1; ip link set in1 up
        ip address add 172.17.0.1/16 dev docker0; ip link set docker0 up; until grep -q up /sys/class/net/docker0/operstate; do sleep 0.1; done'
    verdict_of 3 "$docker"
    contains "$output" 'n[0-2]: each has the address 172.17.0.1 on docker0' 'UCX likely takes docker0, whose address other nodes have too'
    meet=()
    launch 2 "$docker"
    run -1 "$audit" nodes --strict reports
    contains "$output" 'n[0-1]: each has the address 172.17.0.1 on docker0' UCX_NET_DEVICES
}

@test "a slow link, and an MTU that differs, are named" {
    # Far below a tenth of the others, which is the limit for a rank that shares its core.
    verdict_of 4 'if ((rank == 1)); then rate=5; elif ((rank == 3)); then ip link set eth0 mtu 1400; fi; '"$shape"
    contains "$output" 'n[0,2] fine' 'n1: is slow: at most' 'n3: the MTU of eth0 is 1400, and on most nodes 1500'
}

@test "a rank that is killed and one that never starts are named by the others, who finish" {
    seconds=8
    verdict_of 5 'if ((rank == 1)); then exit; fi
        if ((rank == 4)); then (until ls meet/*.5.4 >/dev/null 2>&1; do sleep 0.01; done; kill -KILL $$) & fi'
    contains "$output" 'n[0,2-3] fine' 'rank 1: never started' 'n4 rank 4: started, and then died or hung'
}

@test "a stale, truncated or foreign file is not used, and a rank whose UCX does not start tells its partner" {
    ((EUID == 0)) || lacking 'only root can give a file away'
    export UCX_TLS=self,sm SLURM_NTASKS=2 SLURM_JOB_ID=7 SLURM_STEP_ID=0
    doctor=("$audit" doctor --json --peers meet "$prefix")
    # Rank 1 of an earlier launch with the same name has answered a rank 0, and was killed.
    mkdir meet
    printf '"%s"\n' 'ucxkit peers 1' old '' n0 '' '' '' >meet/ucxkit.0.7_0.2.0
    echo '0 0 end' >>meet/ucxkit.0.7_0.2.0
    SLURM_PROCID=1 "${doctor[@]}" >/dev/null 3>&- &
    until [[ -f meet/ucxkit.0.7_0.2.1-0 ]]; do sleep 0.05; done
    cp -a meet stale
    kill -TERM $!
    run ! wait $!
    for spoil in : 'truncate -s 60 meet/*' 'chown nobody meet/*' 'rm meet/*.1; mkfifo meet/ucxkit.0.7_0.2.1'; do
        rm -r meet
        cp -a stale meet
        eval "$spoil"
        SLURM_PROCID=0 run -0 "${doctor[@]}" --timeout 1
        same "$(jq -c '.peers[] | [.reached, .transports]' <<<"$output")" '[false,[]]'
        if [[ $spoil != : ]]; then contains "$output" 'it did not start within 1 s'; fi
    done

    rm -r meet
    cp -a stale meet
    SLURM_PROCID=1 "${doctor[@]}" >second 3>&- &
    SLURM_PROCID=0 run -0 "${doctor[@]}"
    wait $!
    same "$(jq -c '.peers[] | [.reached, .local, .transports]' second - <<<"$output" | uniq)" '[true,true,["sysv","cma"]]'
    SLURM_PROCID=1 UCX_SEG_SIZE=much "${doctor[@]}" >second 3>&- &
    SLURM_PROCID=0 run -0 "${doctor[@]}" --timeout 4000
    contains "$(findings_of warning)" 'is not reached: there, UCX fails while' SEG_SIZE
    run ! wait $!
    prints_nothing ls -A meet
}

@test "a rank that hangs, or is killed while it sends, is named, and its files are removed" {
    export UCX_TLS=self,sm PMI_SIZE=2
    doctor=("$audit" doctor --json --peers meet "$prefix")
    PMI_RANK=1 "${doctor[@]}" >/dev/null 3>&- &
    until compgen -G 'meet/*.1' >/dev/null; do sleep 0.05; done
    kill -STOP $!
    PMI_RANK=0 run "${doctor[@]}" --timeout 2
    kill -TERM $!
    kill -CONT $!
    run -1 "$audit" nodes <<<"$output"
    contains "$output" 'rank 1: started, and then died or hung'
    run ! wait $!

    echo 'long process_vm_readv(void) { kill(getppid(), 9); pause(); }' | cc -w -shared -fPIC -x c - -o fault.so
    mkdir memory
    PMI_RANK=1 UCX_POSIX_DIR=$PWD/memory LD_PRELOAD=$PWD/fault.so "${doctor[@]}" >/dev/null 3>&- &
    PMI_RANK=0 run -0 "${doctor[@]}" --timeout 8
    contains "$(findings_of warning)" 'rank 1 on ' 'while sending a large message'
    prints_nothing ls -A meet
}

@test "a directory that is not shared, and reports that are mixed, are not taken for faults of the nodes" {
    seconds=2
    verdict_of 2 'mkdir -p meet; mount -t tmpfs none meet'
    contains "$output" 'n[0-1]: ' 'give --peers a directory that all nodes share'
    seconds=60 launcher=(mpirun.mpich -prepend-rank)
    launch 3
    mapfile -t whole < <(cut -d' ' -f2- reports)
    printf '%s\n' "${whole[0]:0:2000}${whole[1]}" "${whole[0]:2000}" "${whole[2]}" >mixed
    run -1 "$audit" nodes mixed
    contains "$output" 'its peers cannot be read' --tag-output
    lacks "$output" died
}

@test "--peers needs a launcher, and a directory that can be written" {
    export UCX_TLS=self,sm
    run -2 "$audit" doctor --peers meet "$prefix"
    contains "$output" 'needs a launcher'
    PMI_RANK=2 PMI_SIZE=2 run -2 "$audit" doctor --peers meet "$prefix"
    contains "$output" 'PMI_RANK is not a number below PMI_SIZE'
    PMI_RANK=0 PMI_SIZE=2 run -2 "$audit" doctor --peers absent/meet "$prefix"
    contains "$output" 'cannot be written (No such file' 'all nodes share'
    run -2 "$audit" doctor --peers meet --no-run
    contains "$output" '--no-run excludes --peers'
}
