#!/usr/bin/env bats
# ucx-tune -- COMMAND
# shellcheck disable=SC2016
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_release
    conda_ucx 1.16.0
    tune=$prefix/bin/ucx-tune
    mkdir tmp
    export TMPDIR=$PWD/tmp job="$cases/made-up-job $conda" MPIR_CVAR_NOLOCAL=1
    open_mpi=(mpirun.openmpi --allow-run-as-root --oversubscribe -n 2 --mca mpi_yield_when_idle 1
        --mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any --mca btl self)
    rate=(--metric 'Gflops: (\d+\.?\d*)' --higher-is-better)
}

# tunes_mpi NAME LAUNCHER...
tunes_mpi() {
    require_namespaces
    "mpicc.$1" "$cases/mpi_rate.c" -o solver
    # Only the launcher's command names this UCX.
    run -0 isolated "$tune" --metric 'rate [0-9]+' --higher-is-better --output job/ucx.conf -- env LD_LIBRARY_PATH="$conda/lib" "${@:2}" ./solver
    contains "$output" 'so expect about' 'round 1: 20 with UCX_CMA_BW=2000MBps' "UCX 1.16.0 in $conda/lib" '10 with the present settings, and 20' \
        '2.00 (2.00 to 2.00) times as fast' 'export UCX_CMA_BW=2000MBps' 'mpirun -x UCX_CMA_BW=2000MBps' '-genv UCX_CMA_BW 2000MBps'
    contains "$(UCX_CONFIG_DIR=$PWD/job "$conda/bin/ucx_info" -c)" UCX_CMA_BW=2000.00MBps
    prints_nothing ls -A tmp
}

# stops_at_ctrl_c NAME LAUNCHER...
stops_at_ctrl_c() {
    local tuner status=0 rank
    require_namespaces
    "mpicc.$1" "$cases/mpi_rate.c" -o solver
    LD_LIBRARY_PATH=$conda/lib "$kit/test/isolated" env --default-signal=INT "$tune" -- "${@:2}" ./solver hang >report 3>&- &
    tuner=$!
    until [[ $(echo rank.*) == *' '* ]]; do
        kill -0 $tuner
        sleep 0.2
    done
    kill -INT $tuner
    wait $tuner || status=$?
    same "$status $(<report)" '130 Interrupted. No setting was written.'
    for rank in rank.*; do
        [[ ! -d /proc/${rank#rank.} ]]
    done
    rm rank.*
}

@test "it tunes a job of Open MPI" {
    tunes_mpi openmpi "${open_mpi[@]}"
}

@test "it tunes a job of MPICH" {
    tunes_mpi mpich mpirun.mpich -n 2
}

@test "Ctrl-C ends the ranks of either MPI" {
    stops_at_ctrl_c openmpi "${open_mpi[@]}"
    stops_at_ctrl_c mpich mpirun.mpich -n 2
}

@test "Ctrl-C reports what is known, and writes nothing" {
    run -130 env --default-signal=INT bash -c 'export tuner=$$; exec "$@"' - "$tune" "${rate[@]}" --output ucx.conf -- \
        sh -c 'echo >>runs; if [ "$(wc -l <runs)" = 16 ]; then kill -INT "$tuner"; sleep 600; fi; $job'
    contains "$output" 'UCX_CMA_BW=2000MBps seemed 2.00 (2.00 to 2.00) times as fast' Interrupted
    [[ ! -e ucx.conf ]]
    prints_nothing ls -A tmp
}

@test "without a metric it compares wall time, and an old UCX's threshold needs --single-node" {
    "$tune" --json --output ucx.conf -- "$cases/made-up-job" "$prefix" >report.json
    same "$(jq -c '[.version, .answer, (.settings[] | .name, .withheld), .job.before > 0.4, .job.after < .job.before, .job.command[1]]' report.json)" \
        '["1.13.1","proposed","UCX_RNDV_THRESH","it would also affect the network",true,true,"'"$prefix"'"]'
    run -1 grep ^UCX_ ucx.conf
}

@test "a metric is a cost unless it is said to be a rate, and its last match counts" {
    run -0 "$tune" --metric 'Gflops: (.*)' -- "$cases/made-up-job" "$conda"
    contains "$output" 'is 0.50 (0.50 to 0.50) times as fast' 'Keep the present settings'
}

@test "the tables of the job's own UCX can refuse a value" {
    conda_ucx 1.18.1
    run -0 "$tune" "${rate[@]}" -- "$cases/made-up-job" "$conda"
    contains "$output" 'UCX_CMA_BW=2000MBps is refused' 'export UCX_RNDV_THRESH=32K' 'Only for a job within one node'
}

@test "a threshold in force does not hide what a value does to 1.18" {
    conda_ucx 1.18.1
    UCX_RNDV_THRESH=64K run -0 "$tune" "${rate[@]}" -- "$cases/made-up-job" "$conda"
    contains "$output" 'UCX_CMA_BW=2000MBps is refused'
}

@test "the file that every UCX reads gets no setting that makes one of them buffer huge messages" {
    mkdir home
    ln -s home link
    HOME=$PWD/home "$tune" "${rate[@]}" --output home/ucx.conf -- "$cases/made-up-job" "$conda"
    run -1 grep ^UCX_ home/ucx.conf
    rm home/ucx.conf
    HOME=$PWD/home run -0 "$tune" "${rate[@]}" --single-node --output link/ucx.conf -- "$cases/made-up-job" "$conda"
    contains "$output" 'UCX_CMA_BW is not tried for ~/ucx.conf' 'export the setting'
    same "$(grep ^UCX_ home/ucx.conf)" UCX_RNDV_THRESH=32K
    for version in 1.16.0 1.17.0 1.18.1 1.19.1 1.20.1 1.22.0; do
        conda_ucx "$version"
        HOME=$PWD/home UCX_PROTO_INFO=y UCX_TLS=sm,self run -0 "$conda/bin/ucx_info" -e -u t -P intra
        same "$version $(grep -oP '\d+(?= \| [^|]*eager)' <<<"$output" | sort -n | tail -1)" "$version 32767"
    done
}

@test "a file that conda or uv has linked to its cache changes in this environment alone" {
    echo UCX_LOG_LEVEL=warn | tee original >cached.conf
    mkdir -p env/{conda-meta,etc/ucx} venv/lib/site-packages/libucx/etc/ucx
    for file in {env,venv/lib/site-packages/libucx}/etc/ucx/ucx.conf; do
        ln cached.conf "$file"
        "$tune" "${rate[@]}" --output "$file" -- "$cases/made-up-job" "$conda"
        same "$(grep ^UCX_ "$file" | xargs)" 'UCX_LOG_LEVEL=warn UCX_CMA_BW=2000MBps'
        cmp original cached.conf
    done
}

@test "the new setting replaces the last release's thresholds, and a line of the user's that it overrides is named" {
    { echo UCX_CMA_BW=6000MBps; sed -n 21,27p "$kit/test/formats/tuned-1.conf"; } >site.conf
    run -0 "$tune" "${rate[@]}" --output site.conf -- sh -c 'env -u UCX_RNDV_THRESH $job; echo done >/dev/stderr'
    contains "$output" 'Removed UCX_RNDV_THRESH=64K' 'It overrides your own line 1' 'Do not use it with UCX 1.18'
    same "$(grep ^UCX_ site.conf | xargs)" 'UCX_CMA_BW=6000MBps UCX_CMA_BW=2000MBps'
}

@test "a metric is read as a number is written, and a pattern that takes for ever is refused" {
    run -0 "$tune" --metric 'T=(.*)|t: [0-9.]+' -- sh -c '$job; if [ -n "${UCX_CMA_BW-}" ]; then echo t: .95; else echo t: 1.90; fi'
    contains "$output" '2.00 (2.00 to 2.00) times as fast'
    run -2 "$tune" --metric 't: (.*)' -- sh -c '$job; echo t: 1,900.5'
    contains "$output" 'written as 1900.5'
    run -2 "$tune" --metric '(\w+ ?)+: ([0-9.]+)' -- sh -c '$job; echo Initializing the distributed solver with default parameters'
    contains "$output" '--metric takes too long'
}

@test "a run that fails, hangs or prints no metric rules its candidate out, and leaves no process" {
    run -0 "$tune" "${rate[@]}" -- sh -c 'case ${UCX_RNDV_THRESH-} in
        32K) echo "out of memory"; exit 3 ;;
        256K) trap "" TERM; setsid sleep 600 & echo $! >orphan; wait ;;
        2M) echo done ;;
        *) exec "$@" ;;
        esac' sh "$cases/made-up-job" "$prefix"
    contains "$output" '=32K is ruled out, since the command exited with status 3, and its last line was "out of memory"' \
        '=256K is ruled out, since the command hung for' '=2M is ruled out, since the command printed no number' 'export UCX_RNDV_THRESH=16M'
    [[ -s orphan && ! -d /proc/$(<orphan) ]]
}

@test "it stops at once if the command is of no use with the present settings" {
    while IFS='|' read -r expected options command words; do
        read -ra options <<<"$options"
        rm -f runs
        run "-$expected" "$tune" --output ucx.conf "${options[@]}" -- sh -c "echo ran >>runs; $command"
        contains "${lines[-1]}" "$words"
        same "$(<runs)" ran
        [[ ! -e ucx.conf ]]
    done <<'TABLE'
2||$job; echo no input; exit 4|exited with status 4, and its last line was "no input"
2||kill -SEGV $$|status 139
2||true|never loaded and started UCX
2|--metric seconds=(.*)|$job|no number above 0 that --metric matches
2|--metric t=(.*)|$job; echo t=nan|no number above 0
1|--seconds 1|sleep 600|did not end in time
1|--seconds 4|$job|--seconds
TABLE
    run -2 "$tune" -- "$prefix/bin/ucx_info" -p -u t
    contains "$output" 'loaded UCX, but connected nothing'
    run -2 "$tune" -- ./missing
    contains "$output" 'cannot start ./missing: No such file'
    prints_nothing ls -A tmp
}
