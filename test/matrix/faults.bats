#!/usr/bin/env bats
# Install, upgrade, overlay and uninstall, stopped at each step that changes the disk.
. "$BATS_TEST_DIRNAME/../lib/faults.bash"

# A failure and SIGKILL at every step, and the others at a sample.
every_fault=(error KILL full:19 INT:31 TERM:31 HUP:31)

@test "a first install survives every kind of fault" {
    spoil_first_install "${every_fault[@]}"
}

@test "an upgrade survives every kind of fault" {
    spoil_upgrade "${every_fault[@]}"
}

@test "an uninstall survives every kind of fault" {
    spoil_uninstall "${every_fault[@]}"
}

@test "an overlay survives every kind of fault" {
    spoil_overlay "${every_fault[@]}"
}

@test "the uninstall of an overlay survives every kind of fault" {
    spoil_uninstall_of_overlay "${every_fault[@]}"
}

@test "an install over a stranger's UCX, and an overlay on our own, survive faults" {
    spoil_install_over_stranger error:17 KILL:17
    spoil_overlay_on_ours error:17 KILL:17
}

@test "no order of installs, overlays, uninstalls, faults and edits loses an edit" {
    take_walks 8
}

@test "an upgrade of real UCX survives faults" {
    use_tiny
    P=$home/prefix
    install_copy 1.18.1
    old=$copy
    copy_of 1.22.0
    # The renames are over a hundred steps in a row, so this stride cannot miss them.
    UCXKIT_MAKE_prefix=$P spoil "install $copy" "install $old" KILL:97
}
