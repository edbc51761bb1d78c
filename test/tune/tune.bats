#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

setup_file() {
    export clock=$BATS_FILE_TMPDIR/clock.so MADE_UP_TIMES=$BATS_FILE_TMPDIR/times
    mkdir "$MADE_UP_TIMES"
    cc -O1 -shared -fPIC "$cases/made_up_clock.c" -o "$clock"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    (($(nproc) > 1)) || lacking 'ucx-tune needs two cores'
    use_release
    tune=$prefix/bin/ucx-tune sample=$kit/test/formats/tuned-1.conf loads=()
}

teardown() {
    if ((${#loads[@]} > 0)); then kill "${loads[@]}"; fi
}

on_one_core() {
    taskset -c "$(/usr/bin/python3 -c 'import os; print(min(os.sched_getaffinity(0)))')" "$@"
}

# tune_by_made_up_clock OPTION...
tune_by_made_up_clock() {
    LD_PRELOAD=$clock "$tune" --seconds 900 "$@"
}

@test "it adds its finding to a ucx.conf, drops the trials that fail, and UCX, doctor and both MPIs take the file" {
    require_namespaces
    mkdir site
    printf '# ours\r\nUCX_LOG_LEVEL=warn' | tee original >site/real.conf
    chmod 640 site/real.conf
    ln -s real.conf site/ucx.conf
    ln site/real.conf hard.conf
    run -0 tune_by_made_up_clock --single-node --try UCX_ZCOPY_THRESH --output site/ucx.conf --chart chart.svg
    contains "$output" "UCX 1.13.1 in $prefix/lib, on cores 1021, 1022, 1023" 'confirming UCX_RNDV_THRESH=32K' ' 16 KiB    1.00 0.500  2.00x' \
        'Microseconds between sockets' '1.04 (1.04 to 1.04) times as fast overall between sockets' \
        '64 of them take up to 2 MiB' 'Written to site/ucx.conf' \
        'UCX_ZCOPY_THRESH=16K is ruled out, since UCX crashed (Aborted) at its start'
    lacks "$output" UCX_CMA_BW
    cmp -n "$(wc -c <original)" original site/real.conf
    cmp site/real.conf hard.conf
    same "$(stat -c '%F %a' site/ucx.conf site/real.conf | xargs)" 'symbolic link 777 regular file 640'
    /usr/bin/python3 -c 'import xml.dom.minidom as m; m.parse("chart.svg")'
    contains "$(<chart.svg)" 'stream, two sockets' 'proposed settings'

    export UCX_CONFIG_DIR=$PWD/site
    contains "$("$prefix/bin/ucx_info" -c)" UCX_RNDV_THRESH=32K
    "$audit" doctor --json "$prefix" >doctor.json
    prints_nothing jq '.findings[] | select(.message | contains("UCX_"))' doctor.json
    sed 's/MPI_THREAD_MULTIPLE/MPI_THREAD_SINGLE/' "$cases/mpi_threads.c" >mpi_threads.c
    contains "$(cases=$PWD run_open_mpi "$prefix/lib")" 'sum 3'
    contains "$(cases=$PWD run_mpich "$prefix/lib")" 'sum 3'
}

# tune_conda OPTION...: the UCX in $conda.
tune_conda() {
    mkdir -p "$MADE_UP_TIMES/conda"
    MADE_UP_TIMES=$MADE_UP_TIMES/conda LD_LIBRARY_PATH=$conda/lib tune_by_made_up_clock "$@"
}

@test "by default it corrects the model of a new UCX, for this processor, in new directories, and prints the cost" {
    conda_env 1.22.0-whole ucx=1.22.0
    umask 077
    tune_conda --json --output etc/ucx/ucx.conf >report.json
    same "$(jq -c '[.version, .answer, (.settings[] | .name, .value, .withheld), (.times | length, (map([.distance, .border]) | unique))]' report.json)" \
        '["1.22.0","proposed","UCX_CMA_BW","2000MBps",null,"UCX_NT_BUFFER_TRANSFER_MIN","0","it would also affect the network",220,[["far","socket"],["near","none"]]]'
    contains "$(jq -r '.settings[0].cost' report.json)" 'only 0.95 (0.95 to 0.95) times as fast in stream from 4 MiB to 16 MiB' 'KiB that arrives before'
    lacks "$(<report.json)" _THRESH
    same "$(stat -c %a etc etc/ucx etc/ucx/* | xargs) $(grep ^UCX_ etc/ucx/ucx.conf)" '755 755 644 UCX_CMA_BW=2000MBps'
    export UCX_CONFIG_DIR=$PWD/etc/ucx
    contains "$("$conda/bin/ucx_info" -c)" UCX_CMA_BW=2000.00MBps
    contains "$("$audit" doctor "$conda" | grep 'for this CPU')" UCX_CMA_BW
    "$audit" doctor --json "$conda" >doctor.json
    prints_nothing jq '.findings[] | select(.message | contains("UCX_"))' doctor.json

    sed -i 's/^CPU model=.*/CPU model=Another/' etc/ucx/ucx.conf
    echo UCX_BCOPY_THRESH=77 >>etc/ucx/ucx.conf
    contains "$("$conda/bin/ucx_info" -c)" UCX_CMA_BW=11145.00MBps UCX_BCOPY_THRESH=77
}

@test "with the written file each UCX from 1.12 starts, and exchanges messages of every size with a peer that lacks it" {
    conda_env 1.22.0-whole ucx=1.22.0
    tune_conda --single-node --distance far --output written/ucx.conf
    same "$(grep ^UCX_ written/ucx.conf | xargs)" 'UCX_CMA_BW=2000MBps UCX_NT_BUFFER_TRANSFER_MIN=0'
    # Not each version knows this processor by the same name.
    mkdir for-all
    grep -v '^CPU ' written/ucx.conf >for-all/ucx.conf
    c++ -std=c++17 -pthread -I"$kit/src" "$kit/test/tune/exchange.cpp" -o exchange "$build"/src/lib{probe,common}.a -lcrypto -lfmt -ldl
    for version in 1.12.1 1.13.1 1.14.1 1.15.0 1.16.0 1.17.0 1.18.1 1.19.1 1.20.1 1.22.0; do
        conda_ucx "$version"
        lacks "$(HOME=$PWD/written "$conda/bin/ucx_info" -p -u t 2>&1)" 'UCX  '
        contains "$(HOME=$PWD/for-all "$conda/bin/ucx_info" -c)" UCX_CMA_BW=2000.00MBps
        same "$version: $(./exchange "$conda/lib/libucp.so.0" "$PWD/for-all" "$PWD")" "$version: 75 sizes each way, all intact"
    done
}

@test "it refuses a model that makes UCX 1.18.1 buffer huge messages, and withholds the threshold that it finds instead" {
    conda_ucx 1.18.1
    run -0 tune_conda --distance near --output ucx.conf
    contains "$output" 'UCX_CMA_BW=2000MBps is refused, since it makes UCX buffer early messages of up to 336 MiB whole' \
        UCX_RNDV_THRESH=32K 'Only --single-node writes it'
    run -1 grep ^UCX_ ucx.conf
    # The comment stays above what a later run writes, so it must speak of its own run alone.
    contains "$(<ucx.conf)" 'with UCX 1.18.1 had nothing to write' 'Later runs write below'
}

@test "it refuses a value that moves traffic to another device" {
    require_namespaces
    conda_ucx 1.16.0
    # TCP stands for an adapter. The time is too short to measure.
    UCX_TLS=self,tcp,cma UCX_NET_DEVICES=lo LD_LIBRARY_PATH=$conda/lib run isolated "$tune" --seconds 1
    contains "$output" 'is refused, since it moves traffic to or from tcp/lo'
}

@test "in a virtual machine it asks for --distance, and says so if the host never grants that" {
    conda_ucx 1.16.0
    export MADE_UP_VM=1
    run -0 tune_conda --json --output ucx.conf
    contains "$output" '"answer": "needs-distance"' '--distance near would gain a factor of 1.18' 'and up to 2.00'
    run -1 grep ^UCX_ ucx.conf
    run -1 tune_conda --distance far --seconds 10
    contains "${lines[-1]}" 'their host did not keep them on separate L3 caches' 'ucx-tune -- COMMAND'
}

@test "a trial that hangs is ruled out, and neither that nor Ctrl-C leaves a process or a file of shared memory" {
    mkdir shm
    UCX_POSIX_DIR=$PWD/shm MADE_UP_HANG=1 LD_PRELOAD=$clock env --default-signal=INT \
        "$tune" --seconds 900 --single-node --distance near --try UCX_ZCOPY_THRESH --output ucx.conf >report 2>progress 3>&- &
    tuner=$! loads=($!)
    until grep -q UCX_ZCOPY_THRESH progress; do
        kill -0 $tuner
        sleep 0.2
    done
    # The first value is given up after five seconds.
    first=$(until pgrep -P $tuner | sed -n 4p | grep .; do sleep 0.2; done)
    while [[ -d /proc/$first ]]; do sleep 0.2; done
    contains "$(ls shm)" ucx-
    trials=$(until pgrep -d, -P $tuner; do sleep 0.2; done)
    kill -INT $tuner
    status=0
    wait $tuner || status=$?
    loads=()
    same "$status $(tail -n 1 report)" '130 Interrupted. No setting was written.'
    contains "$(<report)" 'UCX_ZCOPY_THRESH=16K is ruled out, since UCX hung for 5 seconds' UCX_RNDV_THRESH=32K
    prints_nothing ls -A shm
    run -1 ps -p "$trials"
    [[ ! -e ucx.conf ]]
}

@test "a value that the user edited is kept, and nothing is written that would override it" {
    sed 's/^UCX_RNDV_THRESH=64K/UCX_RNDV_THRESH=128K/; s/^UCX_MM_SEG_SIZE=32K/UCX_MM_SEG_SIZE=16K/; 1,20d' "$sample" | tee original >site.conf
    run -0 tune_by_made_up_clock --single-node --distance near --output site.conf
    contains "$output" 'Not written, since it would override the entry that was edited' 'Kept UCX_RNDV_THRESH=128K in line 7' \
        'Kept UCX_MM_SEG_SIZE=16K in line 14' 'write past the buffer'
    cmp original site.conf
}

@test "the harmful entries of an earlier release go before UCX starts, whatever the answer, and the file keeps its links" {
    cp "$sample" ucx.conf
    chmod 640 ucx.conf
    ln ucx.conf hard.conf
    # One second is too short for an answer.
    run -1 --separate-stderr "$tune" --seconds 1 --json --output ucx.conf
    same "$(jq -c '[.output, .kept, (.removed[] | .value, .line)]' <<<"$output")" '["ucx.conf",[],"intra:64K,inter:auto",9,"32K",19,"32K",34]'
    same "$(stat -c '%h %a' ucx.conf) $(grep ^UCX_ hard.conf)" '2 640 UCX_RNDV_THRESH=64K'
    same "$(echo ucx.conf*)" ucx.conf

    # These entries are from UCX 1.22. On one core, ucx-tune stops just after it has started UCX.
    rm hard.conf
    head -n 20 "$sample" >ucx.conf
    run ! "$prefix/bin/ucx_info" -p -u t
    run -2 on_one_core "$tune" --output ucx.conf
    contains "$output" 'Removed UCX_MM_SEG_SIZE=32K from ucx.conf' 'write past the buffer' \
        'Removed UCX_RNDV_THRESH=intra:64K,inter:auto' 'up to 1.16' 'needs two cores'
    same "$(stat -c '%s %a' ucx.conf)" '0 640'
}

@test "on a full disk the file keeps its text, also if it has a hard link and only its copy fits" {
    require_namespaces
    mkdir disk
    page=$(getconf PAGESIZE)
    # tune_on_disk PAGES: the file takes one of them.
    tune_on_disk() {
        # shellcheck disable=SC2016
        unshare -rm sh -c 'mount -t tmpfs -o "size=$1" none disk && cp original disk/ucx.conf && ln disk/ucx.conf disk/hard || exit 9
            LD_PRELOAD=$clock "$0" --seconds 900 --single-node --distance near --output disk/ucx.conf
            echo "status $?, with" disk/*; cmp original disk/ucx.conf' "$tune" $(($1 * page))
    }
    cp "$sample" original
    run -0 tune_on_disk 1
    contains "$output" 'No space left on device; it is unchanged' 'status 2, with disk/hard disk/ucx.conf'
    head -c $((page - 100)) /dev/zero | tr '\0' '\n' >original
    run -0 tune_on_disk 3
    contains "$output" 'No space left on device; it is unchanged' 'status 2, with disk/hard disk/ucx.conf'
    lacks "$output" disk/ucx.conf.
}

@test "beside a busy loop it says so, and proposes and writes nothing" {
    cores=$(/usr/bin/python3 -c 'import os; print(*sorted(os.sched_getaffinity(0))[:2], sep=",")')
    for core in ${cores/,/ }; do
        taskset -c "$core" sh -c 'while :; do :; done' 3>&- &
        loads+=($!)
    done
    run -1 taskset -c "$cores" "$tune" --seconds 4 --single-node --output etc/ucx.conf
    contains "${lines[-1]}" 'too busy to tell' taskset
    [[ ! -e etc ]]
}

@test "bad input is refused before anything is measured, with a remedy" {
    echo precious >notes
    printf 'UCX_TLS=sm\n' | iconv -t UTF-16 >wide.conf
    ln -s nowhere dangling.conf
    seq 200000 >huge.conf
    while IFS='|' read -r arguments words; do
        read -ra arguments <<<"$arguments"
        run -2 "$tune" "${arguments[@]}"
        contains "$output" "$words" '; '
        lacks "$output" 'trying values'
    done <<'TABLE'
--fast|not expected: --fast
ucx.conf|not expected: ucx.conf
--output|missing
--output --json|need a value
--distance close|near or far
--seconds 1.5|whole number
--sec=0|above 0
--try UCX_MM_SEG_SIZE|UCX_ZCOPY_THRESH
--|its command after --
--metric time|its command after --
--metric ( -- true|regular expression
--higher-is-better -- true|needs --metric
--distance near -- true|not for a job
--chart chart.svg -- true|not for a job
--output .|not a regular file
--output dangling.conf|not a regular file
--output missing/|not a regular file
--output notes/etc/ucx.conf|Not a directory
--output dangling.conf/ucx.conf|No such file
--output /proc/etc/ucx.conf|cannot be written
--output huge.conf|limit of 1 MiB
--chart missing/../notes|would be lost
--output wide.conf|UTF-8
--chart notes|would be lost
--chart both --output both|a file each
TABLE
    same "$(<notes)" precious
}

@test "so is a node where it cannot measure" {
    run -2 on_one_core "$tune"
    contains "$output" 'needs two cores'
    run -2 env UCX_RNDV_THRESH=much "$tune"
    contains "$output" 'does not start' RNDV_THRESH 'ucx-audit doctor'
    echo 'not a library' >libucp.so.0
    run -2 env LD_LIBRARY_PATH="$PWD" "$tune"
    contains "$output" 'cannot load UCX' "$PWD/libucp.so.0"
}

@test "what the probe declares of UCX agrees with the headers of an old and a new one" {
    conda_env 1.22.0-whole ucx=1.22.0
    for ucx in "$prefix" "$conda"; do
        c++ -std=c++17 -fsyntax-only -I"$kit/src" -isystem "$ucx/include" "$kit/test/tune/layout.cpp"
    done
}

@test "the manual page has each option" {
    all_among "$("$tune" --help | grep -oE -e '--[a-z-]+')" \
        "$(sed 's/\\-/-/g' "$prefix/share/man/man1/ucx-tune.1" | grep -oE -e '--[a-z-]+')"
}
