#!/usr/bin/env bats
# An overlay in its UCX's own prefix, and taking it off again.
. "$BATS_TEST_DIRNAME/../lib/install.bash"

# Makes $P conda-forge's 1.22.0 with an overlay, and $before its tree without.
overlay_on_conda() {
    use_overlay_in_place
    conda_in_prefix 1.22.0
    before=$(tree_of "$P")
    mk "$overlay" install prefix="$P"
}

@test "an uninstall that fails on a read-only directory brings back every original when run again" {
    overlay_on_conda
    overlaid=$(tree_of "$P")
    for directory in lib/pkgconfig lib/ucx/ucxkit-originals/lib/pkgconfig share; do
        chmod a-w "$P/$directory"
        run -2 mk "$overlay" uninstall prefix="$P"
        contains "$output" "cannot write in $P/$directory"
        chmod u+w "$P/$directory"
        has_tree "$P" "$overlaid"
    done
    mk "$overlay" uninstall prefix="$P"
    has_tree "$P" "$before"
}

@test "the originals outlast a second overlay, and a whole install on top" {
    overlay_on_conda
    mk "$overlay" install prefix="$P"
    install_copy 1.18.1
    uninstall
    has_tree "$P" "$before"
}

@test "a file that its owner has replaced since the overlay stays, with the original beside it" {
    overlay_on_conda
    write "$home/upgraded.pc" 'Version: 1.23.0'
    user mv upgraded.pc "$P/lib/pkgconfig/ucx.pc"
    cp -a "$P" again
    mk "$overlay" uninstall prefix="$P"
    mk "$overlay" install prefix="$home/again"
    mk "$overlay" uninstall prefix="$home/again"
    for place in "$P" again; do
        same "$(<"$place/lib/pkgconfig/ucx.pc")" 'Version: 1.23.0'
        cmp "$conda/lib/pkgconfig/ucx.pc" "$place/lib/pkgconfig/ucx.pc.ucxkit-original"
    done
}

@test "a damaged original is not put back, and an overlay's file whose original is gone stays" {
    overlay_on_conda
    saved=$P/lib/ucx/ucxkit-originals/lib/pkgconfig/ucx.pc
    truncate --size=10 "$saved"
    run -2 mk "$overlay" uninstall prefix="$P"
    contains "$output" "$saved is damaged"
    rm "$saved"
    run -0 mk "$overlay" uninstall prefix="$P"
    contains "$output" "kept $P/lib/pkgconfig/ucx.pc"
    same "$(pkg "$P" --modversion ucx)" 1.22.0
}

@test "an overlay on our own install removes none of it, and comes off before an upgrade or an uninstall" {
    use_overlay_in_place
    start_with 1.22.0
    mk "$overlay" install prefix="$P"
    [[ -f $P/lib/libucp.so && -d $P/include/stubs ]]
    cp -a "$P" upgraded
    cp -a "$P" removed
    mk "$overlay" uninstall prefix="$P"
    run -0 mk "$overlay" uninstall prefix="$P"
    contains "$output" 'removed nothing'
    is_as_fresh 1.22.0
    install_copy 1.18.1 "$home/upgraded"
    P=$home/upgraded is_as_fresh 1.18.1
    P=$home/removed uninstall
    is_empty removed
}

@test "an overlay for another prefix leaves its UCX alone, and is one in place when prefix= sends it there" {
    start_with 1.18.1
    conf build --with-ucx="$P" --prefix="$home/other"
    run -0 mk build uninstall
    contains "$output" 'removed nothing'
    [[ ! -e other ]]
    mk build install prefix="$P"
    [[ -f $P/lib/libucp.so ]]
    mk build uninstall prefix="$P"
    is_as_fresh 1.18.1
}
