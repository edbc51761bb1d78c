#!/usr/bin/env bats
# test/matrix/edits.bats compares after every edit, also without the hooks and in a static build.
. "$BATS_TEST_DIRNAME/../lib/rebuild.bash"

@test "after seeded edits, additions and removals of each type of file, the incremental install equals a clean one" {
    walk 12
}
