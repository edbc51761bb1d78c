#!/usr/bin/env bats
# After each seeded edit of each type of file, the incremental install equals a clean one.
. "$BATS_TEST_DIRNAME/../lib/rebuild.bash"

@test "with the hooks" {
    walk 1
}

@test "with UCX's makefiles as they are" {
    walk 4 --disable-fast-build
}

@test "in a static build" {
    walk 4 --disable-shared
}
