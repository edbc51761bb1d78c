#!/usr/bin/env bats
# Install, upgrade, overlay and uninstall, stopped at a sample of their steps. test/matrix/faults.bats tries every step.
. "$BATS_TEST_DIRNAME/../lib/faults.bash"

@test "a first install survives SIGKILL and a full disk" {
    spoil_first_install KILL:47 full:37
}

@test "an upgrade survives every kind of fault" {
    spoil_upgrade error:37 KILL:31 full:43 INT:127 TERM:127 HUP:127
}

@test "an uninstall survives SIGKILL and a full disk" {
    spoil_uninstall KILL:47 full:47
}

@test "an overlay survives a failure and SIGKILL" {
    spoil_overlay error:23 KILL:31
}

@test "the uninstall of an overlay survives SIGKILL and a full disk" {
    spoil_uninstall_of_overlay KILL:31 full:47
}

@test "an install over a stranger's UCX survives SIGKILL" {
    spoil_install_over_stranger KILL:47
}

@test "no order of installs, overlays, uninstalls, faults and edits loses an edit" {
    take_walks 1
}
