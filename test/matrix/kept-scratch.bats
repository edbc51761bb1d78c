#!/usr/bin/env bats
# run-tests itself, several times in one UCXKIT_SCRATCH.
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

# The environment is bare, so that the inner bats does not take the outer one's for its own.
run_inner_test() {
    env -i PATH="${PATH//"$BATS_LIBEXEC:"/}" HOME="$HOME" UCXKIT_SCRATCH="$place/scratch" \
        "$place/kit/contrib/run-tests" "$place/kit/test/install/inner.bats" 3>&-
}

@test "kept builds serve the next run, also for another user, and are made anew when configure changes" {
    place=$(mktemp -d "$scratch/kept.XXXXXX")
    chmod 755 "$place"
    cp -a "$kit" "$place/kit"
    # shellcheck disable=SC2016
    printf '%s\n' '. "$BATS_TEST_DIRNAME/../lib/faults.bash"' '@test "install" {' use_tiny 'mk "$tiny/old" install' '}' \
        >"$place/kit/test/install/inner.bats"
    made=$place/scratch/builds/tiny/old/Makefile

    touch "$place/kit/config/deleted"
    run_inner_test
    [[ -e $place/scratch/kit/config/deleted ]]
    rm "$place/kit/config/deleted"
    touch stamp
    run_inner_test
    [[ $made -ot stamp && ! -e $place/scratch/kit/config/deleted ]]

    echo 'dnl edited' >>"$place/kit/configure.ac"
    run_inner_test
    [[ $made -nt stamp ]]

    # As after a new clone or a checkout: the text is the same, and make finds it newer.
    touch stamp "$place/kit/configure.ac"
    run_inner_test
    [[ $made -nt stamp ]]
    rm -rf "$place"
}
