#!/usr/bin/env bats
# Prefixes that the first release, which kept no manifest, installed or mended.
. "$BATS_TEST_DIRNAME/../lib/install.bash"

install_released() {
    use_released_kit
    with_kit=$released install_copy "$@"
}

# Makes $P conda-forge's 1.22.0, $before its tree, and ./old the first release's mend of it.
prepare_released_mend() {
    use_released_kit
    conda_in_prefix 1.22.0
    before=$(tree_of "$P")
    with_kit=$released conf old --with-ucx="$P" --prefix="$P" "${@---enable-stubs}"
    mk old
}

@test "its mend is undone, from its own directory or any other, and after a move or a careless copy" {
    prepare_released_mend
    mk old install
    cp -a "$P" moved
    user cp -R --preserve=mode "$P" copied
    conf old --with-ucx="$P" --prefix="$P"
    mk old uninstall
    has_tree "$P" "$before"
    for P in "$home"/{moved,copied}; do
        uninstall
        has_tree "$P" "$before"
    done
}

@test "its originals outlast a new mend" {
    prepare_released_mend
    mk old install
    conf new --with-ucx="$P" --prefix="$P"
    mk new install
    [[ ! -e $P/include/stubs ]]
    mk new uninstall
    has_tree "$P" "$before"
}

@test "its mend is undone after it was cut short, and an original that it saved empty is not put back" {
    prepare_released_mend --disable-stubs
    for size in 100 0; do
        run ! user prlimit --fsize=$size make -s -C old install
        [[ -n $(find "$P/lib/ucx/ucxkit-originals" -type f -size ${size}c) ]]
        cp -a "$P" "stopped-at-$size"
        uninstall
        has_tree "$P" "$before"
    done
    rm -r "$P"
    mv stopped-at-0 "$P"
    mk old install
    run -2 uninstall
    contains "$output" 'is damaged'
}

@test "its mend is undone after its own uninstall has failed" {
    prepare_released_mend
    mk old install
    chmod a-w "$P/lib/pkgconfig"
    run ! mk old uninstall
    chmod u+w "$P/lib/pkgconfig"
    uninstall
    has_tree "$P" "$before"
}

@test "its mend takes no file that the UCX's owner has replaced since, and no file at all without the originals" {
    prepare_released_mend
    mk old install
    cp -a "$P" bare
    rm -r bare/lib/ucx/ucxkit-originals
    mended=$(tree_of bare)
    P=$home/bare run -2 uninstall
    has_tree bare "$mended"

    # Package managers give a file the time at which its package was made.
    write "$P/lib/pkgconfig/ucx-ib.pc" '# upgraded'
    touch -d '1 week ago' "$P/lib/pkgconfig/ucx-ib.pc"
    uninstall
    same "$(tail -n 1 "$P/lib/pkgconfig/ucx-ib.pc")" '# upgraded'
}

@test "its install upgrades to what a fresh one is, and uninstalls to nothing" {
    install_released 1.22.0
    cp -a "$P" removed
    install_copy 1.18.1
    is_as_fresh 1.18.1
    P=$home/removed uninstall
    is_empty removed

    rm -r "$P"
    install_released 1.20.1
    install_copy 1.22.0
    is_as_fresh 1.22.0
}

@test "its install-strip, and its metadata beside a UCX, uninstall to nothing" {
    install_released 1.22.0 "$P" install-strip
    uninstall
    is_empty "$P"
    with_kit=$released conf old --with-ucx="$conda" --prefix="$P"
    mk old install
    uninstall
    is_empty "$P"
}

@test "files that others put in its install, before or after, and an edited ucx.conf stay" {
    write "$P/lib/ucx/libuct_earlier.so.0" theirs
    touch -d '1 day ago' "$P/lib/ucx/libuct_earlier.so.0"
    install_released 1.22.0
    for file in bin/ucx_mine etc/ucx/ucx.conf include/ucp/api/ucp.h lib/libmine.so; do write "$P/$file" theirs; done
    run -0 install_copy 1.18.1
    contains "$output" 'stay behind' libuct_earlier.so.0
    uninstall
    same "$(find "$P" ! -type d -printf '%P\n' | sort | xargs)" \
        'bin/ucx_mine etc/ucx/ucx.conf include/ucp/api/ucp.h lib/libmine.so lib/ucx/libuct_earlier.so.0'
}

@test "its install is left alone if the times are lost, or a package manager owns it" {
    install_released 1.22.0
    user cp -R --preserve=mode "$P" copied
    cp -a "$P" packed
    find packed -exec touch -h -d @1700000000 {} +
    write "$P/conda-meta/ucx-1.22.0-0.json" '{"files": ["lib/ucx/build.json"]}'
    for P in "$home"/{copied,packed,prefix}; do
        before=$(tree_of "$P")
        run -2 uninstall
        contains "$output" 'removed nothing'
        has_tree "$P" "$before"
    done
}
