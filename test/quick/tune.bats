#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../helpers.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    (($(nproc) > 1)) || lacking 'ucx-tune needs two cores'
    use_release
    tune=$prefix/bin/ucx-tune loads=()
}

teardown() {
    ((${#loads[@]} == 0)) || kill "${loads[@]}"
}

# tune_by_made_up_clock OPTION...
tune_by_made_up_clock() {
    cc -shared -fPIC "$cases/made_up_clock.c" -o clock.so
    LD_PRELOAD=$PWD/clock.so "$tune" --seconds 900 "$@"
}

@test "it adds its finding to a ucx.conf, drops the trials that fail, and UCX, doctor and both MPIs take the file" {
    require_namespaces
    mkdir site
    printf '# ours\r\nUCX_LOG_LEVEL=warn' | tee original >site/real.conf
    chmod 640 site/real.conf
    ln -s real.conf site/ucx.conf
    run -0 tune_by_made_up_clock --single-node --output site/ucx.conf --chart chart.svg
    contains "$output" "UCX 1.13.1 in $prefix/lib, on cores 1021, 1022, 1023" 'trying UCX_RNDV_THRESH=32K' ' 16 KiB    1.00 0.500  2.00x' \
        'Microseconds between far cores' '5% slower between near or far cores' \
        '64 of them take up to 2 MiB' 'Written to site/ucx.conf' \
        'crashed (Aborted) in ping-pong at 8 B' 'UCX_MM_SEG_SIZE=32K UCX_RNDV_THRESH=32K hung for'
    # Each trial draws one of 256 heap layouts and places in the queue, so few of some 70 share theirs.
    for column in 1 2; do
        (($(cut -d ' ' -f "$column" luck | sort -u | wc -l) > $(wc -l <luck) * 2 / 3)) ||
            fail "column $column repeats itself: $(paste -sd, luck)"
    done
    cmp -n "$(wc -c <original)" original site/real.conf
    same "$(stat -c '%F %a' site/ucx.conf site/real.conf | xargs)" 'symbolic link 777 regular file 640'
    same "$(/usr/bin/python3 -c 'import xml.dom.minidom as m; print(len(m.parse("chart.svg").getElementsByTagName("polyline")))')" 20

    export UCX_CONFIG_DIR=$PWD/site
    contains "$("$prefix/bin/ucx_info" -c)" UCX_RNDV_THRESH=32K
    "$audit" doctor --json "$prefix" >doctor.json
    prints_nothing jq '.findings[] | select(.message | contains("UCX_"))' doctor.json
    sed 's/MPI_THREAD_MULTIPLE/MPI_THREAD_SINGLE/' "$cases/mpi_threads.c" >mpi_threads.c
    contains "$(cases=$PWD run_open_mpi "$prefix/lib")" 'sum 3'
    contains "$(cases=$PWD run_mpich "$prefix/lib")" 'sum 3'
}

@test "it tunes the UCX in LD_LIBRARY_PATH, where the file holds for this node's shared memory and this processor" {
    conda_env 1.22.0-whole ucx=1.22.0
    LD_LIBRARY_PATH=$conda/lib tune_by_made_up_clock --distance near --json --output ucx.conf >report.json
    same "$(jq -c '[.version, .answer, (.settings[] | .value, .withheld), (.times | length, (map(.distance) | unique))]' report.json)" \
        '["1.22.0","proposed","intra:64K,inter:auto",null,110,["near"]]'
    # The first use of UCX's segments is not timed. The kernel may take a few pages away at any time.
    (($(wc -l <faults) > 500 && $(awk '$1 >= 8' faults | wc -l) < 5))
    contains "$("$conda/bin/ucx_info" -c)" UCX_RNDV_THRESH=intra:64K,inter:auto
    "$audit" doctor --json "$conda" >doctor.json
    prints_nothing jq '.findings[] | select(.message | contains("UCX_"))' doctor.json

    sed -i 's/^CPU model=.*/CPU model=Another/' ucx.conf
    echo UCX_BCOPY_THRESH=77 >>ucx.conf
    contains "$("$conda/bin/ucx_info" -c)" UCX_RNDV_THRESH=intra:auto,inter:auto UCX_BCOPY_THRESH=77
}

@test "beside a busy loop it says so, and proposes and writes nothing" {
    cores=$(/usr/bin/python3 -c 'import os; print(*sorted(os.sched_getaffinity(0))[:2], sep=",")')
    for core in ${cores/,/ }; do
        taskset -c "$core" sh -c 'while :; do :; done' 3>&- &
        loads+=($!)
    done
    run -1 taskset -c "$cores" "$tune" --single-node --output ucx.conf
    contains "$output" 'too busy to tell'
    [[ ! -e ucx.conf ]]
}

@test "bad input is refused before anything is measured, with a remedy" {
    echo precious >notes
    printf 'UCX_TLS=sm\n' | iconv -t UTF-16 >wide.conf
    ln -s nowhere dangling.conf
    while IFS='|' read -r arguments words; do
        read -ra arguments <<<"$arguments"
        run -2 "$tune" "${arguments[@]}"
        contains "$output" "$words" '; '
        lacks "$output" surveying
    done <<'TABLE'
--fast|unknown option '--fast'
ucx.conf|unexpected argument
--output|need a value
--output --json|need a value
--distance close|near or far
--seconds 1.5|whole number
--seconds 0|above 0
--output .|no regular file
--output dangling.conf|no regular file
--output missing/ucx.conf|No such file
--output wide.conf|UTF-8
--chart notes|would be lost
--chart both --output both|a file each
TABLE
    same "$(<notes)" precious
}

@test "so is a node where it cannot measure" {
    run -2 taskset -c "$(/usr/bin/python3 -c 'import os; print(min(os.sched_getaffinity(0)))')" "$tune"
    contains "$output" 'needs two cores'
    run -2 env UCX_RNDV_THRESH=much "$tune"
    contains "$output" 'does not start' RNDV_THRESH 'ucx-audit doctor'
    echo 'not a library' >libucp.so.0
    run -2 env LD_LIBRARY_PATH="$PWD" "$tune"
    contains "$output" 'cannot load UCX' "$PWD/libucp.so.0"
}

@test "the manual page has each option" {
    all_among "$("$tune" --help | grep -oE -e '--[a-z-]+')" \
        "$(sed 's/\\-/-/g' "$prefix/share/man/man1/ucx-tune.1" | grep -oE -e '--[a-z-]+')"
}
