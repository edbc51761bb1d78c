#!/usr/bin/env bats
# The runner asks install-deps for what the tests that it was given need.
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

@test "a test of the matrix gets the matrix's packages, however it is named" {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p contrib test/{matrix,audit}
    cp "$kit/contrib/run-tests" contrib
    ln -s "$kit/scripts" scripts
    touch test/{matrix,audit}/some.bats
    # It fails, so that the runner goes no further.
    printf '#!/bin/sh\necho "$@"\nexit 1\n' >contrib/install-deps
    chmod +x contrib/install-deps
    cd test/matrix
    for row in :test --all:all audit:all ../audit/some.bats:all --matrix:matrix 'audit matrix:matrix' some.bats:matrix; do
        read -ra arguments <<<"${row%:*}"
        run -1 ../../contrib/run-tests "${arguments[@]}"
        same "${row%:*}:$output" "$row"
    done
}
