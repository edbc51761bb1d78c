#!/usr/bin/env bats
# The manual's examples that use an installed UCX, here the real one in /opt/ucx.
. "$BATS_TEST_DIRNAME/../lib/manual.bash"

setup() {
    enter_site
    cp -a "$prefix" "$site/opt/ucx"
    cp "$kit/examples/ping.c" app.c
    mpicc.openmpi "$cases/mpi_threads.c" -o solver
    ln -s "$(command -v mpirun.openmpi)" "$site/bin/mpirun"
    export PATH=/opt/ucx/bin:$PATH PKG_CONFIG_PATH=/opt/ucx/lib/pkgconfig LD_LIBRARY_PATH=/opt/ucx/lib
}

# Shell code that starts a process with UCX in it, whose number in the examples' own namespace is 4242.
# shellcheck disable=SC2016
start_4242='until ((${!:-0} >= 4241)); do : & wait; done
LD_PRELOAD=libucp.so.0 sleep 600 >/dev/null 2>&1 &
until grep -qs libucp /proc/$!/maps; do [[ -d /proc/$! ]] || exit; done'

@test "a program, linked through pkg-config and statically" {
    run -0 example docs/downstream.md#pkg-config-and-meson
    same "${lines[-1]}" 'cma ib rdmacm'
    contains "$(on_site ./a.out)" 'all intact'
    rm "$site"/opt/ucx/lib/{,ucx/}*.so*
    example docs/cross-and-static.md#static-builds
    contains "$(./a.out --list)" cma/memory 'all intact'
}

@test "a CUDA program says whether it got GDAKI" {
    require nvcc
    cp -R "$kit/examples" .
    for pair in 1.20.0:unsupported 1.22.0:real; do
        use_overlay "${pair%:*}"
        PKG_CONFIG_PATH=$prefix/lib/pkgconfig run -0 example docs/downstream.md#compiling-a-cuda-program-against-the-device-api
        contains "${lines[-1]}" "GDAKI: ${pair#*:}"
    done
}

@test "show, verify and abi" {
    use_debian
    cp "$debs"/libucx0_*.deb libucx0.deb
    cp "$debs"/libucx-dev_*.deb libucx-dev.deb
    run -0 example docs/audit.md#checking-a-rebuild-in-ci docs/audit.md#checking-a-rebuild-in-ci/2 docs/audit.md#show docs/audit.md#abi
    contains "$output" 'mixed (assertions, params_check)' compatible '1 failed'
    [[ -s ucx.abi ]]

    conda_env 1.22.0-whole ucx=1.22.0
    first="mount --bind $conda /opt/ucx; unset LD_LIBRARY_PATH; PATH=${audit%/*}:\$PATH" example docs/audit.md#verify
}

@test "which, here and in another system's image" {
    first=$start_4242 run -0 example docs/audit.md#which
    contains "$output" /opt/ucx/lib/libucp.so.0

    mkdir -p "$site/srv/node-image" programs
    cp solver programs
    first='mount --rbind / /srv/node-image; mount --make-rprivate /srv/node-image; mount --bind programs /srv/node-image/usr/bin' \
        example docs/audit.md#judging-against-another-system
}

@test "doctor and nodes" {
    # shellcheck disable=SC2016
    supply_program srun 'shift; for rank in 0 1; do "$@" | sed "s/^/$rank: /"; done'
    first=$start_4242 run -0 example README.md#what-you-gain docs/doctor.md#why-does-my-job-run-over-tcp docs/doctor.md#why-does-my-job-run-over-tcp/2 docs/doctor.md#many-nodes
    contains "$output" 'UCX 1.13.1 in /opt/ucx/lib' 'not selected' ' fine'
}

@test "ucx-tune, by a made-up clock" {
    (($(nproc) > 1)) || lacking 'ucx-tune needs two cores'
    cc -O1 -shared -fPIC "$cases/made_up_clock.c" -o clock.so
    mkdir times
    # Beside the other tests, the real clock would only show a busy machine.
    supply_program ucx-tune "MADE_UP_TIMES=$PWD/times LD_PRELOAD=$PWD/clock.so exec /opt/ucx/bin/ucx-tune --seconds 900 \"\$@\""
    conda_ucx 1.16.0
    LD_LIBRARY_PATH=$conda/lib example docs/tune.md#tuning-a-node docs/tune.md#tuning-a-node/2
    grep -q '^UCX_CMA_BW=' "$site/opt/ucx/etc/ucx/ucx.conf"
}

@test "ucx-tune, for a made-up job" {
    conda_ucx 1.16.0
    # The topic 'tune' has real launchers.
    rm "$site/bin/mpirun"
    supply_program mpirun "$cases/made-up-job $conda"
    example docs/tune.md#tuning-a-job
    grep -q '^UCX_CMA_BW=' job/ucx.conf
}
