#!/usr/bin/env bats
# The profiles other than release and tuned, on real UCX.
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
    built release-mt release-mt --disable-audit
    same "$(switches_of "$prefix")" '[false,false,true,false,false,false,"debug"]'
    same "$("$prefix/bin/ucx_info" -b | switches_in)" "$(switches_of "$prefix")"
    run -0 run_open_mpi "$prefix/lib"
    contains "$output" 'sum 3'
    run -0 run_mpich "$prefix/lib"
    contains "$output" 'sum 3'
}

# profile_gives PROFILE SWITCHES: holds a profile against real UCX's config.h.
profile_gives() {
    use_release
    "$kit/contrib/configure-$1" --with-ucx-source="$source" --disable-audit >summary
    same "$(switches_in <_ucx/obj/config.h)" "$2"
}

@test "opt is release, tuned to this CPU, and says so" {
    profile_gives opt '[false,false,false,false,false,false,"debug"]'
    contains "$(<_ucx/obj/config.h)" --enable-optimizations
    contains "$(<summary)" 'may not run elsewhere'
}

@test "prof is release with statistics, profiling and frame pointers" {
    profile_gives prof '[false,false,false,false,true,true,"debug"]'
    contains "$(grep ^BASE_CFLAGS _ucx/obj/Makefile)" -fno-omit-frame-pointer
}

@test "devel has every check, and UCX's tests" {
    profile_gives devel '[true,true,true,true,true,true,"trace_poll"]'
    contains "$(<_ucx/arguments)" --enable-gtest --enable-examples
}
