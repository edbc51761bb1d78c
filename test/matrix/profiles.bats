#!/usr/bin/env bats
. "$BATS_TEST_DIRNAME/../helpers.bash"

@test "opt, prof and devel build and run, and show agrees with their ucx_info" {
    use_release
    for profile in opt prof devel; do
        # UCX's own test suite takes an hour to compile.
        built "$profile" "$profile" --disable-audit --disable-gtest "$hasty"
        same "$(switches_of "$prefix")" "$("$prefix/bin/ucx_info" -b | switches_in)"
        "$audit" verify "$prefix" --strict --profile "$profile"
    done
}
