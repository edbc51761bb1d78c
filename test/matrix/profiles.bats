#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

# profile_gives PROFILE SWITCHES [OPTION...]: it builds and runs, and both its ucx_info and the audit find those switches.
profile_gives() {
    use_release
    built "$1" "$1" --disable-audit "$hasty" "${@:3}"
    same "$("$prefix/bin/ucx_info" -b | switches_in)" "$2"
    same "$(switches_of "$prefix")" "$2"
    "$audit" verify "$prefix" --strict --profile "$1"
}

@test "release-mt is release with threads" {
    profile_gives release-mt '[false,false,true,false,false,false,"debug"]'
}

@test "opt is release, tuned to this CPU, and says so" {
    profile_gives opt '[false,false,false,false,false,false,"debug"]'
    contains "$(<"$build/_ucx/obj/config.h")" --enable-optimizations
    contains "$(<"$build.log")" 'may not run elsewhere'
}

@test "prof is release with statistics, profiling and frame pointers" {
    profile_gives prof '[false,false,false,false,true,true,"debug"]'
    contains "$(grep ^BASE_CFLAGS "$build/_ucx/obj/Makefile")" -fno-omit-frame-pointer
}

@test "devel has every check, and UCX's tests" {
    # UCX's own test suite takes an hour to compile, so it is only configured.
    profile_gives devel '[true,true,true,true,true,true,"trace_poll"]' --disable-gtest
    "$kit/contrib/configure-devel" --with-ucx-source="$source" --disable-audit
    contains "$(<_ucx/arguments)" --enable-gtest --enable-examples
}
