#!/usr/bin/env bats
# debug and release-mt, on real UCX. test/matrix/profiles.bats has opt, prof and devel.
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

# For time. The RPMs have InfiniBand with threads.
bare=(--disable-audit --without-verbs)

@test "debug is unoptimised, has every check, and runs" {
    use_release
    built debug debug "${bare[@]}"
    same "$("$prefix/bin/ucx_info" -b | switches_in)" '[true,true,false,false,false,false,"trace_poll"]'
    contains "$(grep -m1 ucp_ep.c "$build/_ucx/build.log")" ' -O0 ' ' -D_DEBUG '
    same "$(switches_of "$prefix")" "$("$prefix/bin/ucx_info" -b | switches_in)"
    same "$(fact "$prefix" .profile)" debug
}

@test "Open MPI and MPICH run MPI_THREAD_MULTIPLE over release-mt" {
    require_namespaces
    use_release
    built release-mt release-mt "${bare[@]}" "$hasty"
    same "$(switches_of "$prefix")" '[false,false,true,false,false,false,"debug"]'
    same "$("$prefix/bin/ucx_info" -b | switches_in)" "$(switches_of "$prefix")"
    run -0 run_open_mpi "$prefix/lib"
    contains "$output" 'sum 3'
    run -0 run_mpich "$prefix/lib"
    contains "$output" 'sum 3'
}

@test "module swap moves one built MPI program among release, mt and debug" {
    require_namespaces
    use_release
    built debug debug "${bare[@]}"
    built release-mt release-mt "${bare[@]}" "$hasty"
    mpicc.openmpi "$cases/mpi_maps.c" -o rank
    start_modules environment-modules
    module use "$scratch"/builds/{release,release-mt,debug}/prefix/share/modulefiles
    module load ucx/1.13.1
    for pair in debug:1.13.1-debug release-mt:1.13.1-mt release:1.13.1; do
        module swap ucx "ucx/${pair#*:}"
        prefix=$scratch/builds/${pair%:*}/prefix
        "$audit" which --expect "$prefix" ./rank
        run -0 isolated timeout 120 mpirun.openmpi --allow-run-as-root -n 1 \
            --mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any ./rank </dev/null
        same "$(grep -o '/.*/libuc[mspt]\.so' <<<"$output" | xargs dirname | sort -u)" "$prefix/lib"
    done
}
