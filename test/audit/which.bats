#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/seeded.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_release
}

@test "which names the reason, and the modules" {
    run -0 "$audit" which "$prefix/bin/ucx_info"
    contains "$output" 'RUNPATH of ucx_info' libuct_cma.so.0
    cp -a "$prefix/lib" other
    LD_LIBRARY_PATH=$PWD/other run -0 "$audit" which "$prefix/bin/ucx_info"
    contains "$output" "$PWD/other/ucx/libuct_cma.so.0" LD_LIBRARY_PATH "UCX $(fact "$prefix" .version) in $PWD/other"
}

@test "--expect refuses any other UCX" {
    cp -a "$prefix" other
    "$audit" which "$prefix/bin/ucx_info" --expect "$prefix"
    run -1 "$audit" which "$prefix/bin/ucx_info" --expect other
    contains "$output" "UCX comes from $prefix/lib, not from $PWD/other/lib"
    run -1 "$audit" which /bin/true --expect other
    run -2 "$audit" which /bin/true --expect missing
}

@test "a broken file on the path ends the search" {
    mkdir first
    : >first/libucp.so.0
    LD_LIBRARY_PATH=$PWD/first run -127 "$prefix/bin/ucx_info" -v
    LD_LIBRARY_PATH=$PWD/first run -1 "$audit" which "$prefix/bin/ucx_info"
    contains "$output" "$PWD/first/libucp.so.0 is not an ELF file"
}

@test "a setgid program ignores LD_LIBRARY_PATH" {
    ((EUID == 0)) || lacking 'only root can give a file to another group'
    cp -a "$prefix/lib" other
    cc "$cases/maps_after_init.c" -o program -I"$prefix/include" -L"$prefix/lib" -lucp -Wl,-rpath,"$prefix/lib"
    chgrp 12345 program
    for mode in g-s g+s; do
        chmod "$mode" program
        LD_LIBRARY_PATH=$PWD/other run -0 "$audit" which --json program
        same "$(files_named_in "$output")" "$(LD_LIBRARY_PATH=$PWD/other ./program | ucx_files_in)"
    done
}

@test "a program that was built for a newer UCX is an error, also where every symbol resolves" {
    [[ $(uname -m) == x86_64 ]] || skip 'this is not an x86-64 machine'
    conda_ucx 1.22.0
    for flags in -O0 -O2 '-O2 -fno-plt' '-Os -no-pie -fcf-protection -Wl,-z,ibtplt'; do
        # shellcheck disable=SC2086
        cc $flags "$cases/maps_after_init.c" -o program -I"$conda/include" -L"$conda/lib" -lucp -Wl,-rpath-link,"$conda/lib"
        LD_LIBRARY_PATH=$conda/lib "$audit" which program
        LD_LIBRARY_PATH=$prefix/lib run -1 "$audit" which program
        contains "$output" 'program was built for UCX 1.22, and gets 1.'
    done
}

@test "a module that needs a newer libibverbs gets a warning that names the version" {
    conda_ucx 1.22.0
    program=$conda/bin/ucx_info
    conda_env old-verbs --no-deps rdma-core=28.9
    LD_LIBRARY_PATH=$conda/lib run -0 "$audit" which "$program"
    contains "$(grep '^warning' <<<"$output")" 'libuct_ib.so.0 would not load: libuct_ib.so.0 needs version IBVERBS_1.'
}

@test "a module that is loaded under two names is an error" {
    cp -RL "$prefix/lib" copies
    cc "$cases/maps_after_init.c" -o program -I"$prefix/include" -Lcopies -lucp -Wl,-rpath,"$PWD/copies"
    patchelf --add-needed "$PWD/copies/ucx/libuct_cma.so.0.0.0" program
    run -1 "$audit" which program
    contains "$output" 'libuct_cma is loaded twice'
}

@test "given mpirun or an MPI program, which follows Open MPI's plug-ins to what a rank maps" {
    require_namespaces
    mpicc.openmpi "$cases/mpi_maps.c" -o rank
    export LD_LIBRARY_PATH=$prefix/lib
    maps=$(isolated timeout 120 mpirun.openmpi --allow-run-as-root -n 1 \
        --mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any ./rank </dev/null)
    for program in rank mpirun.openmpi; do
        run -0 "$audit" which --json "$program" --expect "$prefix"
        same "$(files_named_in "$output")" "$(ucx_files_in <<<"$maps")"
    done
}

@test "two installs in one process are a finding, before it starts and while it runs" {
    mkdir stray
    cp "$prefix/lib/libucs.so.0" stray
    LD_LIBRARY_PATH=$PWD/stray run -1 "$audit" which "$prefix/bin/ucx_info"
    contains "$output" 'more than one install'

    echo '#include <stdio.h>
        int main(void) { puts("ready"); fflush(stdout); return getchar() < -1; }' |
        cc -x c - -o waiter -Wl,--no-as-needed -L"$prefix/lib" -lucp
    coproc WAITER { LD_LIBRARY_PATH=$PWD/stray:$prefix/lib exec ./waiter 3>&-; }
    read -r <&"${WAITER[0]}"
    run "$audit" which --pid "$WAITER_PID"
    kill "$WAITER_PID"
    same "$status" 1
    contains "$output" "$prefix/lib/libucp" "$PWD/stray/libucs"
}
