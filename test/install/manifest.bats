#!/usr/bin/env bats
# The prefix's record of what is installed, and what happens without it.
. "$BATS_TEST_DIRNAME/../lib/install.bash"

@test "the manifest has its format, and every installed path with its hash" {
    install_copy 1.22.0
    manifest=$P/lib/ucx/manifest
    same "$(head -n 1 "$manifest")" $'ucxkit-manifest\t1'
    same "$(awk -F'\t' '$1 == "file" || $1 == "folder" { print $2 }' "$manifest" | sort)" \
        "$(find "$P" -mindepth 1 ! -name manifest -printf '%P\n' | sort)"
    awk -F'\t' '$1 == "file" && $3 !~ /^link:/ { print $3 "  " $2 }' "$manifest" | env -C "$P" sha256sum --check --quiet
    contains "$(<"$manifest")" $'lib/libucp.so\tlink:libucp.so.0.0.0'
}

@test "a manifest of format 1 uninstalls as it always has, however it was saved" {
    clean=$kit/test/formats/manifest-1
    sed '1s/^/\xef\xbb\xbf/; s/$/\r\n/' "$clean" >windows
    for manifest in "$clean" windows; do
        rm -rf "$P"
        write "$P/bin/ucx_info" ours
        write "$P/lib/pkgconfig/ucx.pc" ours
        write "$P/lib/ucx/ucxkit-originals/lib/pkgconfig/ucx.pc" theirs
        user ln -s libucp.so.0 "$P/lib/libucp.so"
        user cp "$manifest" "$P/lib/ucx/manifest"
        uninstall
        same "$(cd "$P" && find . | sort | xargs)" '. ./lib ./lib/pkgconfig ./lib/pkgconfig/ucx.pc'
        same "$(<"$P/lib/pkgconfig/ucx.pc")" theirs
    done
}

@test "a manifest that is cut off, garbled, of a later format or leads out of the prefix changes nothing" {
    start_with 1.18.1
    cp "$P/lib/ucx/manifest" whole
    # shellcheck disable=SC2016
    for pair in '$d|is cut off' '5s/^/x/|manifest:5: cannot read' '1s/1/2/|Use a newer ucxkit' '5s,\t,&../,|manifest:5' 'd|is cut off'; do
        sed "${pair%|*}" whole | user tee "$P/lib/ucx/manifest" >/dev/null
        before=$(tree_of "$P")
        run -2 uninstall
        contains "$output" "${pair#*|}"
        has_tree "$P" "$before"
    done
    run -2 install_copy 1.22.0
    has_tree "$P" "$before"
}

@test "with no manifest, uninstall removes nothing and says why, and saved originals stay where they are" {
    write "$P/lib/pkgconfig/ucx.pc" theirs
    install_copy 1.18.1
    rm "$P/lib/ucx/manifest"
    before=$(tree_of "$P")
    run -2 uninstall
    contains "$output" 'removed nothing' "$P/lib/ucx/manifest" 'package manager'
    has_tree "$P" "$before"
}

@test "install-strip records the stripped files" {
    use_release
    mk "$build" install-strip prefix="$P"
    (($(stat -c %s "$P/lib/libucp.so.0.0.0") < $(stat -c %s "$prefix/lib/libucp.so.0.0.0") / 2))
    uninstall
    is_empty "$P"
}

@test "a package carries no manifest, and its root can still be reused and emptied" {
    copy_of 1.18.1
    # The manifest goes into the shared build directory, under a name that only this DESTDIR has.
    export RPM_BUILD_ROOT=$home/root
    for _ in first again; do
        make -s -C "$copy" install DESTDIR="$home/root"
        diff -r --exclude=ucx.conf "$copy/_ucx/stage" root
    done
    make -s -C "$copy" uninstall DESTDIR="$home/root"
    is_empty root/nonexistent/ucx
}
