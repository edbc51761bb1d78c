#!/usr/bin/env bats
# Install, upgrade, mend and uninstall, stopped in every way at a sample of their steps.
# test/matrix/faults.bats tries every step.
. "$BATS_TEST_DIRNAME/../lib/faults.bash"

every_fault=(error:13 KILL:13 full:19 INT:31 TERM:31 HUP:31)

@test "a first install survives every kind of fault" {
    spoil_first_install "${every_fault[@]}"
}

@test "an upgrade survives every kind of fault" {
    spoil_upgrade "${every_fault[@]}"
}

@test "an uninstall survives every kind of fault" {
    spoil_uninstall "${every_fault[@]}"
}

@test "a mend survives every kind of fault" {
    spoil_mend "${every_fault[@]}"
}

@test "the uninstall of a mend survives every kind of fault" {
    spoil_uninstall_of_mend "${every_fault[@]}"
}

@test "an install over a stranger's UCX, and a mend of our own, survive faults" {
    use_tiny
    user cp -R "$tiny/old-ucx" "$P"
    spoil "install $tiny/new" "uninstall $tiny/new" error:17 KILL:17
    rm -rf "$P"
    mk "$tiny/old" install
    spoil "install $tiny/mend" "uninstall $tiny/mend" error:17 KILL:17
}

@test "no order of installs, mends, uninstalls, faults and edits loses an edit" {
    use_tiny
    for ((walk = 0; walk < ${UCXKIT_WALKS:-4}; walk++)); do
        rm -rf "$P"
        ((walk % 2)) || user cp -R "$tiny/old-ucx" "$P"
        user "$kit/test/faults/random-walk" "$tiny/inject.so" "$P" "${UCXKIT_SEED:-10}$walk" "$tiny"/{old,new,mend}
    done
}
