#!/usr/bin/env bats
# test/matrix/edits.bats compares after every edit, also without the hooks and in a static build.
. "$BATS_TEST_DIRNAME/../lib/rebuild.bash"

# install_batch KIND...: makes those edits, and one install, which must hold each.
install_batch() {
    local kind
    for kind; do edit "$kind" 1; done
    install_from incremental
    for kind; do same "$(installed_marks "$kind")" "MARK_${kind}_1"; done
}

@test "after seeded edits of each type of file, the incremental install equals a clean one" {
    start_marked_build
    # In a batch, one edit that calls for configure would hide that another does not.
    for kind in in am ac m4 header outside; do
        cp -a source 'my headers' "$(mktemp -d saved.XXXXXX)"
        edit "$kind" 1
        (cd incremental && calls_for_configure)
        rm -r source 'my headers'
        mv saved.*/* .
        rmdir saved.*
        (cd incremental && prints_nothing refresh)
    done
    install_batch in am ac m4 header source outside
    install_batch c cc h inl S module api data
    equals_clean_install
}
