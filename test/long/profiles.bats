#!/usr/bin/env bats
# debug and release-mt, on real UCX. test/matrix/profiles.bats has opt, prof and devel.
. "$BATS_TEST_DIRNAME/../helpers.bash"

@test "debug is unoptimised, has every check, and runs" {
    use_release
    built debug debug --disable-audit
    same "$("$prefix/bin/ucx_info" -b | switches_in)" '[true,true,false,false,false,false,"trace_poll"]'
    contains "$(grep -m1 ucp_ep.c "$build/_ucx/build.log")" ' -O0 ' ' -D_DEBUG '
    same "$(switches_of "$prefix")" "$("$prefix/bin/ucx_info" -b | switches_in)"
    same "$(fact "$prefix" .profile)" debug
}

@test "Open MPI and MPICH run MPI_THREAD_MULTIPLE over release-mt" {
    require_namespaces
    use_release
    built release-mt release-mt --disable-audit "$hasty"
    same "$(switches_of "$prefix")" '[false,false,true,false,false,false,"debug"]'
    same "$("$prefix/bin/ucx_info" -b | switches_in)" "$(switches_of "$prefix")"
    run -0 run_open_mpi "$prefix/lib"
    contains "$output" 'sum 3'
    run -0 run_mpich "$prefix/lib"
    contains "$output" 'sum 3'
}
