#!/usr/bin/env bats
# Prefixes that each earlier release installed, with its own code. The first kept no manifest.
. "$BATS_TEST_DIRNAME/../lib/install.bash"

first=f503203 second=3a98631

unpack_release() {
    git -C "$BATS_TEST_DIRNAME/../.." archive "$1" | tar -xf - && ./autogen.sh
}

# install_by RELEASE OPTION...: into $P, from ./old.
install_by() {
    git -C "$BATS_TEST_DIRNAME" cat-file -e "$1" 2>/dev/null || skip "$1 is not in this copy's git history"
    once "release-$1" unpack_release "$1"
    with_kit=$scratch/release-$1 conf old --prefix="$P" "${@:2}"
    mk old install
}

# change_as_user FILE: replaces it, edits ucx.conf, and adds a file. The new file gets the old one's time.
change_as_user() {
    write "$home/replacement" replaced
    touch -r "$P/$1" replacement
    mv replacement "$P/$1"
    write "$P/etc/ucx/ucx.conf" '# edited'
    write "$P/bin/ucx_mine" mine
}

# has_users_files FILE
has_users_files() {
    same "$(cd "$P" && tail -qn 1 "$1" etc/ucx/ucx.conf bin/ucx_mine | xargs)" 'replaced # edited mine'
}

# Makes $P conda-forge's 1.18.1 with that release's overlay and the user's changes, and ./upgraded a copy.
overlay_by() {
    conda_in_prefix 1.18.1
    install_by "$1" --with-ucx="$P"
    run -1 cmp -s {"$conda","$P"}/lib/pkgconfig/ucx.pc
    change_as_user lib/pkgconfig/ucx-ib.pc
    cp -a "$P" upgraded
}

# Whether each file of that UCX is back, or beside the user's, and the user's are all there.
has_ucx_back() {
    conda_ucx 1.18.1
    has_users_files lib/pkgconfig/ucx-ib.pc
    cmp "$conda/lib/pkgconfig/ucx-ib.pc" "$P/lib/pkgconfig/ucx-ib.pc.ucxkit-original"
    same "$(diff -rq --no-dereference "$conda" "$P" | grep -vF "Only in $P" | awk '{ print $4 }' | xargs)" \
        "$P/etc/ucx/ucx.conf $P/lib/pkgconfig/ucx-ib.pc"
    [[ ! -e $P/lib/ucx/ucxkit-originals ]]
}

@test "the first release's install is someone else's UCX: uninstall leaves it, and gives it back after an upgrade" {
    conda_ucx 1.18.1
    install_by $first --with-ucx="$conda" --enable-ucx-copy
    change_as_user bin/ucx_info
    before=$(tree_of "$P")
    run -2 uninstall
    contains "$output" 'removed nothing'
    install_copy 1.22.0
    same "$(pkg "$P" --modversion ucx) $(tail -n 1 "$P/etc/ucx/ucx.conf")" '1.22.0 # edited'
    uninstall
    has_users_files bin/ucx_info
    has_tree "$P" "$before"
}

@test "the first release's overlay gives its originals back, also after a move and an upgrade, and no file is deleted" {
    overlay_by $first
    write "$P/lib/pkgconfig/ucx.pc" '# edited too'
    cp -a "$P" emptied
    hashes() { tree_of "$P" | grep -v '/done$' | grep -oE '^[0-9a-f]{64}'; }
    before=$(hashes)
    uninstall
    has_ucx_back
    all_among "$before" "$(hashes)"
    same "$(tail -n 1 "$P/lib/pkgconfig/ucx.pc.ucxkit-overlay")" '# edited too'

    P=$home/upgraded
    install_copy 1.22.0
    uninstall
    has_ucx_back

    # On a full disk, that release saved an empty file.
    P=$home/emptied
    find "$P/lib/ucx/ucxkit-originals" -name ucx.pc -exec truncate --size=0 {} +
    uninstall
    same "$(pkg "$P" --modversion ucx)" 1.18.1
}

@test "the second release's install upgrades and uninstalls to the user's files, also after it was killed" {
    conda_ucx 1.18.1
    install_by $second --with-ucx="$conda" --enable-ucx-copy
    change_as_user bin/ucx_info
    cp -a "$P" upgraded
    cp -a "$P" killed
    P=$home/upgraded install_copy 1.22.0
    same "$(pkg upgraded --modversion ucx) $(tail -n 1 upgraded/etc/ucx/ucx.conf)" '1.22.0 # edited'
    P=$home/killed run ! interrupt old 'kill -KILL 0'
    [[ -f killed/.ucxkit-work/swapping ]]
    for P in "$home"/{prefix,upgraded,killed}; do
        uninstall
        has_users_files bin/ucx_info
        same "$(find "$P" ! -type d | wc -l)" 3
    done
}

@test "the second release's overlay gives its originals back, also after a move and an upgrade" {
    overlay_by $second
    uninstall
    has_ucx_back
    P=$home/upgraded
    install_copy 1.22.0
    uninstall
    has_ucx_back
}
