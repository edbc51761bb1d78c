#!/usr/bin/env bats
# Mending a UCX in its own prefix, and giving it back, as a user who is not root.
. "$BATS_TEST_DIRNAME/../lib/install.bash"

# Makes $P conda-forge's 1.22.0, $before its tree, and ./build a built mend of it.
prepare_mend() {
    conda_in_prefix 1.22.0
    before=$(tree_of "$P")
    conf build --with-ucx="$P" --prefix="$P"
    mk build
}

@test "a build directory that is configured anew for another prefix leaves the first alone" {
    prepare_mend
    conf build --with-ucx="$P" --prefix="$home/other"
    run -0 mk build uninstall
    contains "$output" 'removed nothing'
    has_tree "$P" "$before"
    [[ ! -e other ]]
}

@test "a mend on a full disk changes nothing, wherever the space ends" {
    prepare_mend
    user unshare -rm true || lacking 'this user may not make a mount namespace'
    mv "$P" ucx
    user mkdir "$P"
    export -f tree_of
    # shellcheck disable=SC2016
    run -0 user unshare -rm bash -ec '
        mount -t tmpfs -o size=128m disk "$1"
        cp -a ucx/. "$1"
        for ((free = 0; ; free += 12)); do
            head -c 128m /dev/zero >"$1/filler" 2>/dev/null || true
            truncate --size=-${free}K "$1/filler"
            make -s -C build install && done=yes || echo "stopped with ${free}K"
            rm "$1/filler"
            [[ -n ${done-} ]] || diff <(echo "$2") <(tree_of "$1")
            make -s -C build uninstall
            diff <(echo "$2") <(tree_of "$1")
            [[ -z ${done-} ]] || break
        done' bash "$P" "$before"
    contains "$output" 'stopped with 0K' 'stopped with 60K' 'No space left on device' 'put back'
}

@test "an uninstall that fails on a read-only directory brings back every original when run again" {
    prepare_mend
    mk build install
    mended=$(tree_of "$P")
    for directory in lib/pkgconfig lib/cmake/ucx share/aclocal lib/ucx/ucxkit-originals/lib/pkgconfig share; do
        chmod a-w "$P/$directory"
        run -2 mk build uninstall
        contains "$output" "cannot write in $P/$directory"
        chmod u+w "$P/$directory"
        has_tree "$P" "$mended"
    done
    mk build uninstall
    has_tree "$P" "$before"
}

@test "the originals outlast a second mend, the build directory and a whole install on top" {
    prepare_mend
    mk build install
    conf build --with-ucx="$P" --prefix="$P" --enable-stubs
    mk build install
    rm -r build
    install_copy 1.18.1
    uninstall
    has_tree "$P" "$before"
}

@test "a file that its owner has replaced since the mend stays, with the original beside it" {
    prepare_mend
    cp "$P/lib/pkgconfig/ucx.pc" first.pc
    mk build install
    write "$home/upgraded.pc" 'Version: 1.23.0'
    user mv upgraded.pc "$P/lib/pkgconfig/ucx.pc"
    cp -a "$P" mended-again
    mk build uninstall
    mk build install prefix="$home/mended-again"
    mk build uninstall prefix="$home/mended-again"
    for place in "$P" mended-again; do
        same "$(<"$place/lib/pkgconfig/ucx.pc")" 'Version: 1.23.0'
        cmp first.pc "$place/lib/pkgconfig/ucx.pc.ucxkit-original"
    done
}

@test "a damaged original is not put back, and a mended file whose original is gone stays" {
    prepare_mend
    mk build install
    saved=$P/lib/ucx/ucxkit-originals/lib/pkgconfig/ucx.pc
    truncate --size=10 "$saved"
    run -2 mk build uninstall
    contains "$output" "$saved is damaged"
    rm "$saved"
    run -0 mk build uninstall
    contains "$output" "kept $P/lib/pkgconfig/ucx.pc"
    same "$(pkg "$P" --modversion ucx)" 1.22.0
}

@test "a mend of our own install removes none of it, and comes off before an upgrade or an uninstall" {
    install_copy 1.22.0
    conf build --with-ucx="$P" --prefix="$P" --enable-stubs
    mk build install
    [[ -f $P/lib/libucp.so && -d $P/include/stubs ]]
    cp -a "$P" upgraded
    cp -a "$P" removed
    mk build uninstall
    mk build uninstall
    is_as_fresh 1.22.0
    install_copy 1.18.1 "$home/upgraded"
    P=$home/upgraded is_as_fresh 1.18.1
    P=$home/removed uninstall
    is_empty removed
}

@test "a mend comes off our own install even if that had lost its build record" {
    install_copy 1.22.0
    rm "$P/lib/ucx/build.json"
    conf build --with-ucx="$P" --prefix="$P"
    mk build install
    install_copy 1.18.1
    is_as_fresh 1.18.1
}

@test "metadata that is sent into its own UCX's prefix with prefix= is a mend too" {
    install_copy 1.22.0
    conf build --with-ucx="$P" --prefix="$home/other"
    mk build install prefix="$P"
    [[ -f $P/lib/libucp.so ]]
    mk build uninstall prefix="$P"
    is_as_fresh 1.22.0
}

@test "on a full disk, an uninstall still takes off an overlay, and an install over another UCX" {
    prepare_mend
    copy_of 1.18.1
    user unshare -rm true || lacking 'this user may not make a mount namespace'
    mv "$P" ucx
    user mkdir "$P"
    export -f tree_of
    # shellcheck disable=SC2016
    run -0 user unshare -rm bash -ec '
        mount -t tmpfs -o size=256m disk "$1"
        cp -a ucx/. "$1"
        for directory in build "$3"; do
            make -s -C "$directory" install prefix="$1"
            head -c 256m /dev/zero >"$1/filler" 2>/dev/null || true
            make -s -C "$directory" uninstall prefix="$1"
            rm "$1/filler"
            diff <(echo "$2") <(tree_of "$1")
        done' bash "$P" "$before" "$copy"
    same "$(grep -c 'the disk is full' <<<"$output")" 2
}
