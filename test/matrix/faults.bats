#!/usr/bin/env bats
# Install, upgrade, mend and uninstall, stopped at each step that changes the disk.
. "$BATS_TEST_DIRNAME/../lib/faults.bash"

@test "a first install survives a failure and SIGKILL at every step" {
    spoil_first_install error KILL
}

@test "an upgrade survives a failure and SIGKILL at every step" {
    spoil_upgrade error KILL
}

@test "an uninstall survives a failure and SIGKILL at every step" {
    spoil_uninstall error KILL
}

@test "a mend survives a failure and SIGKILL at every step" {
    spoil_mend error KILL
}

@test "the uninstall of a mend survives a failure and SIGKILL at every step" {
    spoil_uninstall_of_mend error KILL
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
