#!/usr/bin/env bats
# doctor on this machine, held against what UCX then does.
. "$BATS_TEST_DIRNAME/../lib/doctor.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_release
    export HOME=$PWD/home
    mkdir home
}

teardown() {
    if [[ -n ${server-} ]]; then kill -KILL "$server"; fi
}

# Prints the transports that UCX offers, or that doctor's report in $output calls usable.
offered_by() {
    "$1/bin/ucx_info" -p -u t | sed -nE 's,.*resource.* ([a-z_0-9]+)/.*,\1,p' | sort -u | xargs
}

usable() {
    jq -r '.transports[] | select(.usable and .name != "rdmacm") | .name' <<<"$output" | sort | xargs
}

# serve COMMAND...: starts UCX's benchmark, which waits for a client, with no network. Sets $server.
serve() {
    require_namespaces
    "$kit/test/isolated" "$@" >server.log 2>&1 3>&- &
    server=$!
    disown
    until grep -q libuct "/proc/$server/maps"; do
        kill -0 "$server"
        sleep 0.1
    done
}

@test "a prefix, a program, and this shell's UCX by LD_LIBRARY_PATH each get UCX's own answer" {
    for target in "$prefix" "$prefix/lib" "$prefix/bin/ucx_info"; do
        examine "$target"
        same "$(jq -r .libdir <<<"$output") $(usable)" "$prefix/lib $(offered_by "$prefix")"
    done
    LD_LIBRARY_PATH=$prefix/lib examine
    same "$(jq -r .libdir <<<"$output")" "$prefix/lib"
    same "$(wc -l <<<"$output") $(jq -r .host <<<"$output")" "1 $(uname -n)"
}

@test "with no target, it tells when the ucx_info in PATH is of another UCX" {
    conda_ucx 1.22.0
    LD_LIBRARY_PATH=$prefix/lib PATH=$conda/bin:$PATH run "$audit" doctor --no-run
    contains "$output" "UCX 1.13.1 in $prefix/lib" "$conda/bin/ucx_info has another UCX, in $conda/lib"
    LD_LIBRARY_PATH=$prefix/lib PATH=$prefix/bin:$PATH run "$audit" doctor --no-run
    lacks "$output" 'another UCX'
    PATH=$conda/bin:$PATH run "$audit" doctor --no-run "$prefix"
    lacks "$output" 'another UCX'
}

@test "it tells when Open MPI, without UCX, has no shared memory of its own either" {
    for btl in tcp,self ^vader ^sm; do
        OMPI_MCA_pml=ob1 OMPI_MCA_btl=$btl run "$audit" doctor --no-run "$prefix"
        contains "${lines[-1]}" "btl=$btl (the environment) leaves out its own shared memory"
    done
    for btl in vader,self sm,self ^tcp ''; do
        OMPI_MCA_pml=ob1 OMPI_MCA_btl=$btl run "$audit" doctor --no-run "$prefix"
        lacks "${lines[-1]}" 'shared memory'
    done
}

@test "its text fits one screen, with the faults first" {
    conda_ucx 1.22.0
    UCX_TLS=self,sm,bogus run -1 "$audit" doctor --strict "$conda"
    contains "${lines[1]}" warning bogus
    (($(fold -w 120 <<<"$output" | wc -l) <= 30))
}

@test "--need takes a list with UCX's aliases, and fails for one that is not usable" {
    run -1 "$audit" doctor "$prefix" --need shm --need 'SELF, tcp'
    same "$(grep -c '^error.*(not selected)' <<<"$output")" 1
    contains "$output" 'tcp (not selected): UCX_TLS=self,sm (the environment) leaves it out'
    run -2 "$audit" doctor "$prefix" --need psoix
    contains "$output" "'psoix' is no transport" 'write posix'
}

@test "what is no UCX gets an error that says what to give" {
    echo text >script
    mkdir empty
    for case in 'absent:is neither a prefix nor a program' 'script:is no ELF program' 'empty:holds no UCX' '/bin/true:loads no libucp' \
        '--pid=4194304:no such process' "--pid=$$:loads no libucp"; do
        run -2 "$audit" doctor "${case%%:*}"
        contains "$output" "${case#*:}"
    done
    run -2 "$audit" doctor --run --root /
    run -2 "$audit" doctor --run --no-run
    run -2 "$audit" doctor "$prefix" --pid $$
}

@test "each of the first three steps names its cause, and UCX does without the transport" {
    conda_ucx 1.18.1
    cp -a "$conda" ucx
    # UCX would also look in the prefix that it was built for.
    export UCX_MODULE_DIR=$PWD/ucx/lib/ucx
    module=$(realpath ucx/lib/ucx/libuct_cma.so.0)
    patchelf --add-needed libgone.so.1 "$module"
    examine ucx
    contains "$(verdict_on cma)" 'loads: libuct_cma.so.0 needs libgone.so.1, which is not found'
    same "$(usable)" "$(offered_by ucx)"
    truncate -s 3000 "$module"
    examine ucx
    contains "$(verdict_on cma)" 'loads: ' 'cut off'
    rm ucx/lib/ucx/libuct_{cma,ib}.*
    examine ucx
    contains "$(verdict_on cma)" 'shipped: libuct_cma was built, but is not installed' ucx-cma
    contains "$(verdict_on rc_mlx5)" 'shipped: libuct_ib was built'
    same "$(verdict_on knem)" 'built: not built; build --with-knem'
    same "$(usable)" "$(offered_by ucx)"
    patchelf --add-needed libgone.so.1 ucx/lib/libucs.so.0
    run -1 "$audit" doctor ucx
    contains "$output" 'error' 'self posix sysv tcp' 'libucs.so.0 needs libgone.so.1'
}

@test "each setting has the value that UCX takes, and the place where it stands" {
    conda_ucx 1.22.0
    mkdir site
    vendor=$("$conda/bin/ucx_info" -s | sed -n 's/^# CPU vendor: //p')
    printf 'UCX_%s=1K\n' SEG_SIZE BCOPY_THRESH ZCOPY_THRESH TM_THRESH >home/ucx.conf
    printf '\xef\xbb\xbf# site\r\n\r\nUCX_BCOPY_THRESH = 2K ; why\r\nUCX_ZCOPY_THRESH: 2K \r\nUCX_TM_THRESH=2K\r\n' >site/ucx.conf
    printf '[here]\nCPU vendor=%s\nUCX_ZCOPY_THRESH=3K\nUCX_TM_THRESH=3K\n[elsewhere]\nCPU vendor=none\nUCX_SEG_SIZE=3K\n' "${vendor^^}" >ucx.conf
    export UCX_CONFIG_DIR=$PWD/site UCX_TM_THRESH=4K
    examine "$conda"
    wanted='^UCX_(SEG_SIZE|BCOPY_THRESH|ZCOPY_THRESH|TM_THRESH)='
    same "$(jq -r '.settings[] | "\(.name)=\(.value)"' <<<"$output" | grep -E "$wanted")" "$("$conda/bin/ucx_info" -c | grep -E "$wanted" | sort)"
    contains "$(jq -r '.settings[] | "\(.name) \(.origin)"' <<<"$output")" "UCX_SEG_SIZE $PWD/home/ucx.conf:1" \
        "UCX_BCOPY_THRESH $PWD/site/ucx.conf:3" "UCX_ZCOPY_THRESH $PWD/ucx.conf:3" 'UCX_TM_THRESH the environment'
    prints_nothing jq '.findings[] | select(.check == "settings" and (.message | startswith("UCX_TLS") | not))' <<<"$output"
}

@test "lines of ucx.conf that UCX takes for something else are named" {
    printf 'UCX_ERROR_MAIL_TO=a\n  UCX_RNDV_THRESH=5k\nexport UCX_SEG_SIZE=3k\nucx_tm_thresh=3k\nUCX_BCOPY_THRESH="1k"\n' >ucx.conf
    run "$prefix/bin/ucx_info" -c
    contains "$output" 'UCX_ERROR_MAIL_TO=UCX_RNDV_THRESH=5k' "Invalid value for BCOPY_THRESH"
    run -1 "$audit" doctor --json "$prefix"
    contains "$(findings_of error)" "ucx.conf:2 is indented" "UCX refuses the value of UCX_BCOPY_THRESH=\"1k\" ($PWD/ucx.conf:5); write a size" quotes
    contains "$(findings_of warning)" 'export UCX_SEG_SIZE' 'knows is UCX_SEG_SIZE' 'knows is UCX_TM_THRESH'
    contains "$(verdict_on self)" 'UCX does not start'
}

@test "a line that UCX cuts or ignores is named, and a section that repeats a title keeps its condition" {
    conda_ucx 1.22.0
    printf '%s\n' "$(printf '%-196s' UCX_TM_MAX_BB_SIZE=)30722" $'\xef\xbb\xbfUCX_SEG_SIZE=3K' 'UCX_TM_THRESH 3K' \
        '[a]' 'CPU vendor=none' '[a]' UCX_BCOPY_THRESH=3K '[b]' "CPU model=$("$conda/bin/ucx_info" -s | sed -n 's/^# CPU model: //p')" UCX_ZCOPY_THRESH=3K >ucx.conf
    examine "$conda"
    contains "$(findings_of error)" 'ucx.conf:1 is longer than 199 bytes'
    contains "$(findings_of warning)" 'ucx.conf:2 starts with a byte order mark' "ucx.conf:3 has no '='"
    wanted='=(3K|307.*)$'
    same "$(jq -r '.settings[] | "\(.name)=\(.value)"' <<<"$output" | grep -E "$wanted")" "$("$conda/bin/ucx_info" -c | grep -E "$wanted" | sort)"
}

@test "a program that gets a second UCX, or an older one than it was built for, and a JVM, are told so" {
    conda_ucx 1.18.1
    cc "$kit/examples/ping.c" -o newer -I"$conda/include" -L"$conda/lib" -Wl,-rpath-link,"$conda/lib" -lucp
    LD_LIBRARY_PATH=$prefix/lib run -1 "$audit" doctor ./newer
    contains "$output" 'newer was built for UCX 1.18, and gets 1.13.1'
    echo | cc -shared -x c - -o libjvm.so
    cp -L "$conda/lib/libucm.so.0" libucm-0a1b2c3d.so.0
    patchelf --set-soname libucm-0a1b2c3d.so.0 libucm-0a1b2c3d.so.0
    serve env LD_PRELOAD="$PWD/libjvm.so $PWD/libucm-0a1b2c3d.so.0" "$prefix/bin/ucx_perftest"
    run -1 "$audit" doctor --json --pid "$server"
    contains "$(findings_of error)" 'libucm is loaded twice'
    contains "$(findings_of warning)" 'which the JVM needs' UCX_ERROR_SIGNALS
}

@test "it knows each variable that UCX lists, and names the nearest to one that UCX warns of" {
    conda_ucx 1.18.1
    for ucx in "$prefix" "$conda"; do
        mapfile -t variables < <(variables_of "$ucx")
        ((${#variables[@]} > 500))
        run env "${variables[@]}" "$audit" doctor --no-run "$ucx"
        lacks "$output" 'does not know'
        export UCX_RNDV_TRESH=1k
        contains "$("$ucx/bin/ucx_info" -p -w -u t)" 'unused env' UCX_RNDV_TRESH
        examine "$ucx"
        contains "$(findings_of warning)" 'does not know UCX_RNDV_TRESH (the environment); the nearest that it knows is UCX_RNDV_THRESH'
        unset UCX_RNDV_TRESH
    done
    # The names come from the libraries: only the newer has this one.
    UCX_PROTO_OVERHEAD=1ns run "$audit" doctor "$prefix"
    contains "$output" 'does not know UCX_PROTO_OVERHEAD'
    UCX_PROTO_OVERHEAD=1ns run "$audit" doctor "$conda"
    lacks "$output" 'does not know'
}

@test "the harmful entries of ucx-tune are named for any UCX, also where they do not win or are for another CPU" {
    conda_ucx 1.22.0
    sed '34s/32K/16K/' "$kit/test/formats/tuned-1.conf" >home/ucx.conf
    file=$PWD/home/ucx.conf
    for ucx in "$prefix" "$conda"; do
        UCX_CONFIG_DIR=$HOME UCX_MM_SEG_SIZE=8256 examine "$ucx"
        findings_of warning | grep 'entry of ucx-tune' >found
        contains "$(sed -n 1p found)" "UCX_RNDV_THRESH=intra:64K,inter:auto ($file:9)" 'up to 1.16' "ucx-tune --output $file"
        contains "$(sed -n 2p found)" "UCX_MM_SEG_SIZE=32K ($file:19)" 'write past the buffer' "ucx-tune --output $file"
        contains "$(sed -n 3p found)" "UCX_MM_SEG_SIZE=16K ($file:34)" 'delete that line; ucx-tune keeps it'
        same "$(wc -l <found)" 3
    done
}

@test "huge settings get an answer or an error in bounded time and memory" {
    bounded() (
        ulimit -v 2000000
        timeout 30 env "$@" "$audit" doctor --strict "$prefix" >answer 2>&1 || echo "status $?"
    )
    mapfile -t variables < <(seq -f UCX_UNKNOWN_VARIABLE_%g=1 20000)
    same "$(bounded "${variables[@]}")" 'status 1'
    contains "$(grep -v ^setting answer)" 'does not know UCX_UNKNOWN_VARIABLE_1 ' 'and 19897 more'
    for name in UCX_TLS UCX_NET_DEVICES; do
        same "$(bounded "$name=$(seq -s, 20000)")" 'status 1'
        contains "$(grep -F "'128'" answer)" "$name=1,2,3,"
    done
    { printf 'UCX_%0400000d=1\n' 0; yes ' a' | head -n 20000; } >ucx.conf
    same "$(bounded)" 'status 1'
    contains "$(grep -F ':20001 ' answer)" 'is indented'
    seq -f UCX_A%.0f=1 2000000 >ucx.conf
    same "$(bounded)" 'status 2'
    contains "$(<answer)" "$PWD/ucx.conf" 'limit of 1 MiB' 'shorten it'
    truncate -s 100G ucx.conf
    run -1 "$audit" doctor --timeout 1 "$prefix"
    contains "$output" 'larger than the limit' 'shorten that file' 'UCX hangs for 1 s while loading its libraries'
}

@test "it refuses the values that UCX refuses" {
    conda_ucx 1.22.0
    agrees_on_values "$conda"
}

@test "tcp follows the interfaces of its namespace, and UCX_NET_DEVICES" {
    require_namespaces
    export UCX_TLS=tcp
    run unshare -rn "$audit" doctor --json --run "$prefix"
    contains "$(verdict_on tcp)" 'device: no network interface is up'
    run ! unshare -rn "$prefix/bin/ucx_info" -p -u t
    run isolated "$audit" doctor --json --run "$prefix"
    same "$(jq -c '[.confirmed, (.transports[] | select(.name == "tcp") | .devices)]' <<<"$output")" '[["tcp"],["lo"]]'
    UCX_NET_DEVICES=l0 run -1 isolated "$audit" doctor --json "$prefix"
    contains "$(findings_of error)" "names 'l0', which is no device here; write lo"
}

@test "a seccomp filter that forbids cma is found" {
    cc "$cases/no_process_vm.c" -o filtered
    run -1 ./filtered "$audit" doctor --json --need cma "$prefix"
    contains "$(verdict_on cma)" 'permitted: the process has a seccomp filter' SYS_PTRACE
    lacks "$(./filtered "$prefix/bin/ucx_info" -p -u t)" cma/
}

@test "--pid takes that process's libraries, environment, directory and namespaces" {
    mkdir work
    echo UCX_SEG_SIZE=3k >work/ucx.conf
    serve unshare --map-root-user --ipc env --chdir=work UCX_TLS=cma,tcp,self "$prefix/bin/ucx_perftest"
    examine --pid "$server"
    same "$(jq -r .libdir <<<"$output")" "$prefix/lib"
    same "$(jq -c '.transports[] | select(.name == "tcp") | .devices' <<<"$output")" '["lo"]'
    contains "$(verdict_on posix)" 'UCX_TLS=cma,tcp,self (the environment)'
    contains "$(jq -c .settings <<<"$output")" "$PWD/work/ucx.conf:1"
    contains "$(findings_of note)" 'in a user namespace, and a peer in another is not permitted cma' 'in an IPC namespace'
}

@test "--pid sees the files of a process in another mount namespace" {
    # shellcheck disable=SC2016
    serve unshare --map-root-user --mount sh -c 'mount -t tmpfs -o size=1m none /dev/shm && exec "$0"' "$prefix/bin/ucx_perftest"
    run -1 "$audit" doctor --json --pid "$server"
    contains "$(verdict_on posix)" 'device: /dev/shm holds only 1 MiB' --shm-size
}

@test "with --no-run it runs nothing, writes nothing and opens no socket" {
    run strace -f -o calls "$audit" doctor --no-run "$prefix"
    contains "$output" usable
    same "$(grep -c 'execve(' calls)" 1
    run -1 grep -E ' (socket|connect|mkdir|unlink|rename|chmod|shmget)[a-z]*\(|O_(WRONLY|RDWR|CREAT)' calls
    run -1 grep -E 'mmap\(.*PROT_EXEC' <(sed -n "2,\$ { \\,$prefix/lib/libucp,,\$ p }" calls)
}

@test "it foretells Open MPI's choice, and its flags make that UCX" {
    require_namespaces
    mpicc.openmpi "$cases/mpi_threads.c" -o program
    launch=(isolated timeout 120 mpirun.openmpi --allow-run-as-root --oversubscribe -n 1 --mca pml_base_verbose 10)
    # As it is by default, where Debian leaves UCX out.
    export OMPI_MCA_pml=
    examine ./program
    same "$(jq -c '[.multi_thread, .open_mpi.chooses_ucx]' <<<"$output")" '[true,false]'
    read -ra flags < <(jq -r .open_mpi.flags <<<"$output")
    contains "$("${launch[@]}" ./program 2>&1 </dev/null)" 'component ob1 selected'
    contains "$("${launch[@]}" "${flags[@]}" ./program 2>&1 </dev/null)" 'component ucx selected'
    NO_COLOR=1 run "${launch[@]}" "${flags[@]}" "$audit" doctor ./program </dev/null
    contains "$output" 'Open MPI      chooses UCX'
}

@test "installcheck ends with the verdict on the modules that were built" {
    use_overlay 1.22.0
    run -0 make --no-print-directory -C "$build" installcheck
    contains "$output" 'all intact' "'ucx-audit doctor' says" 'usable        self' 'cuda_copy'
    lacks "$output" 'not built'
}
