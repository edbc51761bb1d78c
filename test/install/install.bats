#!/usr/bin/env bats
# Installing, upgrading and uninstalling conda-forge's UCX, as a user who is not root.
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
    install_copy 1.18.1
    cp "$P/lib/ucx/manifest" whole
    # shellcheck disable=SC2016
    for pair in '$d|is cut off' '5s/^/x/|manifest:5: cannot read' '1s/1/2/|Use a newer ucxkit' '5s,\t,&../,|manifest:5' 'd|is cut off'; do
        sed "${pair%|*}" whole | user tee "$P/lib/ucx/manifest" >/dev/null
        before=$(tree_of "$P")
        run -2 uninstall
        contains "$output" "${pair#*|}"
        run -2 install_copy 1.22.0
        has_tree "$P" "$before"
    done
}

@test "1.18.1, 1.22.0 and 1.18.1 again end as a fresh 1.18.1, and uninstall leaves the prefix empty" {
    install_copy 1.18.1
    install_copy 1.22.0
    is_as_fresh 1.22.0
    install_copy 1.18.1
    is_as_fresh 1.18.1
    uninstall
    is_empty "$P"
    run -0 uninstall
    contains "$output" 'removed nothing'
}

@test "a rollback from 1.22.0 to a built 1.13.1 leaves no stale file, and passes verify" {
    use_release
    mk "$build" install prefix="$P"
    install_copy 1.22.0
    mk "$build" install prefix="$P"
    mk "$build" install prefix="$home/fresh"
    has_tree "$P" "$(tree_of "$home/fresh")"
    "$audit" verify --strict "$P"
}

@test "an unedited ucx.conf is replaced, and goes with its version" {
    install_copy 1.20.1
    cp "$P/etc/ucx/ucx.conf" first
    install_copy 1.22.0
    run -1 cmp -s first "$P/etc/ucx/ucx.conf"
    is_as_fresh 1.22.0
    install_copy 1.13.1
    [[ ! -e $P/etc/ucx ]]
}

@test "an edited ucx.conf outlasts an upgrade, make clean and make uninstall" {
    install_copy 1.20.1
    write "$P/etc/ucx/ucx.conf" UCX_TLS=sm
    edited=$(<"$P/etc/ucx/ucx.conf")
    conda_ucx 1.22.0
    conf build --with-ucx="$conda" --enable-ucx-copy --prefix="$P"
    run -0 mk build install
    contains "$output" "kept your $P/etc/ucx/ucx.conf"
    contains "$(<"$P/etc/ucx/ucx.conf.new")" "$(<"$conda/etc/ucx/ucx.conf")"
    mk build clean
    run -0 mk build uninstall
    contains "$output" "kept your $P/etc/ucx/ucx.conf"
    same "$(find "$P" ! -type d)" "$P/etc/ucx/ucx.conf"
    same "$(<"$P/etc/ucx/ucx.conf")" "$edited"
}

@test "a ucx.conf that was there first, or is a link, is kept; one that was taken from ucx.conf.new is ours again" {
    write "$home/site.conf" UCX_TLS=sm
    user mkdir -p "$P/etc/ucx"
    user ln -s "$home/site.conf" "$P/etc/ucx/ucx.conf"
    install_copy 1.20.1
    same "$(<"$P/etc/ucx/ucx.conf")" UCX_TLS=sm
    user mv "$P"/etc/ucx/ucx.conf{.new,}
    install_copy 1.22.0
    contains "$(<"$P/etc/ucx/ucx.conf")" "$(<"$conda/etc/ucx/ucx.conf")"
    uninstall
    prints_nothing find "$P" ! -type d
}

@test "others' files and directories outlast upgrade and uninstall, and so does any file that was changed" {
    user mkdir -p "$P"/{bin,share/empty}
    before=$(tree_of "$P")
    install_copy 1.22.0
    write "$P/lib/ucx/libuct_mine.so.0" plug-in
    write "$P/include/ucp/api/ucp.h" '/* in both versions */'
    write "$P/include/ucp/api/device/ucp_host.h" '/* only in the first */'
    run -0 install_copy 1.18.1
    contains "$output" "kept your $P/include/ucp/api/device/ucp_host.h" ucxkit-originals
    conda_ucx 1.18.1
    cmp "$P/include/ucp/api/ucp.h" "$conda/include/ucp/api/ucp.h"
    uninstall
    same "$(find "$P" ! -type d -print0 | sort -z | xargs -0 tail -qn 1 | xargs)" '/* only in the first */ /* in both versions */ plug-in'
    rm -r "${P:?}"/{include,lib}
    has_tree "$P" "$before"
}

@test "a repeated install restores a missing file and a changed mode, and rewrites nothing else" {
    install_copy 1.18.1
    inode=$(stat -c %i "$P/lib/libucp.so.0.0.0")
    rm -r "$P/include/uct"
    chmod 600 "$P/bin/ucx_info"
    install_copy 1.18.1
    is_as_fresh 1.18.1
    same "$(stat -c %i "$P/lib/libucp.so.0.0.0")" "$inode"
}

@test "an open file and a hard link keep their old bytes" {
    install_copy 1.18.1
    old=$conda
    ln "$P/lib/libucp.so.0.0.0" link
    exec {open}<"$P/lib/libucs.so.0.0.0"
    install_copy 1.22.0
    cmp link "$old/lib/libucp.so.0.0.0"
    cmp - "$old/lib/libucs.so.0.0.0" <&"$open"
}

@test "uninstall works from a directory that was never built, with another libdir, after the prefix has moved" {
    conda_ucx 1.22.0
    conf first --with-ucx="$conda" --enable-ucx-copy --prefix="$home/before" --libdir="$home/before/lib64"
    mk first install
    rm -r first
    mv before "$P"
    use_stand_in
    conf unbuilt --with-ucx-source="$stand_in" --prefix="$P"
    cp -a "$P" upgraded
    mk unbuilt uninstall
    is_empty "$P"
    P=$home/upgraded
    install_copy 1.18.1
    is_as_fresh 1.18.1
}

@test "an upgrade that reaches libdir through a link keeps what it installs" {
    install_copy 1.18.1
    user ln -s lib "$P/lib64"
    conda_ucx 1.22.0
    conf build --with-ucx="$conda" --enable-ucx-copy --prefix="$P" --libdir="$P/lib64"
    mk build install
    diff -r --exclude=manifest "build/_ucx/stage$P/lib64" "$P/lib"
    mk build uninstall
    same "$(find "$P" ! -type d)" "$P/lib64"
}

@test "files outside the prefix are upgraded and uninstalled too" {
    for version in 1.20.1 1.22.0; do
        conda_ucx "$version"
        conf build --with-ucx="$conda" --enable-ucx-copy --prefix=/usr --sysconfdir=/etc
        mk build install DESTDIR="$home/root"
        cmp root/etc/ucx/ucx.conf "$conda/etc/ucx/ucx.conf"
    done
    lacks "$(<root/usr/lib/ucx/manifest)" "$home"
    mk build uninstall DESTDIR="$home/root"
    same "$(find root | paste -sd' ')" 'root root/usr'
}

@test "install-strip records the stripped files" {
    use_release
    mk "$build" install-strip prefix="$P"
    (($(stat -c %s "$P/lib/libucp.so.0.0.0") < $(stat -c %s "$prefix/lib/libucp.so.0.0.0") / 2))
    uninstall
    is_empty "$P"
}

@test "with no manifest and no proof, uninstall removes nothing and says why" {
    conda_in_prefix 1.22.0
    for round in stranger ours; do
        before=$(tree_of "$P")
        run -2 uninstall
        contains "$output" 'removed nothing' "$P/lib/ucx/manifest" 'package manager'
        has_tree "$P" "$before"
        rm -r "$P"
        install_copy 1.18.1
        rm "$P/lib/ucx/manifest"
    done
}

@test "over a stranger's UCX, the files that stay are named, and uninstall gives that UCX back" {
    use_release
    conda_in_prefix 1.22.0
    before=$(tree_of "$P")
    run -0 install_copy 1.18.1
    contains "$output" 'stay behind' "$P/lib/pkgconfig/ucx-ib-efa.pc"
    lacks "$output" ucp.h
    told=$output
    cp -a "$P" cleaned
    uninstall
    has_tree "$P" "$before"

    # The command that it prints leaves just our files.
    rm -r "$P"
    mv cleaned "$P"
    user bash -c "$(sed -n '/^  rm --/,/[^\\]$/p' <<<"$told")"
    install_copy 1.18.1 "$home/fresh"
    files_in() { env -C "$1" find include lib share -name ucxkit-originals -prune -o ! -type d -print | sort; }
    same "$(files_in "$P")" "$(files_in fresh)"
    same "$(fact "$P" .version)" 1.18.1
}

@test "originals whose manifest and build record were deleted stay where they are" {
    write "$home/root/opt/ucx/bin/ucx_info" theirs
    install_copy 1.18.1 /opt/ucx DESTDIR="$home/root"
    rm root/opt/ucx/lib/ucx/{manifest,build.json}
    before=$(tree_of root)
    P=/opt/ucx run uninstall DESTDIR="$home/root"
    has_tree root "$before"
}

@test "a package carries no manifest, and its root can still be reused and emptied" {
    for version in 1.22.0 1.18.1; do
        conda_ucx "$version"
        conf build --with-ucx="$conda" --enable-ucx-copy --prefix=/opt/ucx
        RPM_BUILD_ROOT=$home/root mk build install DESTDIR="$home/root"
        diff -r --exclude=ucx.conf build/_ucx/stage root
    done
    RPM_BUILD_ROOT=$home/root mk build uninstall DESTDIR="$home/root"
    is_empty root/opt/ucx
}

@test "a read-only directory, or a directory or file in the wrong place, changes nothing" {
    install_copy 1.18.1
    for pair in 'chmod a-w lib/ucx|cannot write in' 'chmod a-w include/ucp/api|cannot write in' 'chmod 0 include/uct|cannot look into' \
        'mkdir lib/ucx/libuct_ib_efa.so.0|should be a file' 'touch include/ucp/api/device|where a directory belongs' \
        'ln -s nowhere include/ucp/api/device|where a directory belongs' 'mkfifo lib/ucx/libuct_ib_efa.so|should be a file'; do
        read -ra damage <<<"${pair%|*}"
        rm -rf damaged
        cp -a "$P" damaged
        user env -C damaged "${damage[@]}"
        run -2 install_copy 1.22.0 "$home/damaged"
        contains "$output" "${pair#*|}" "damaged/${damage[-1]}" 'nothing was changed'
        chmod 755 damaged/{lib/ucx,include/ucp/api,include/uct}
        [[ ${damage[0]} == chmod ]] || rm -r "damaged/${damage[-1]}"
        has_tree damaged "$(tree_of "$P")"
    done
}

@test "a prefix whose top is not the user's, but whose directories are, takes an install" {
    user mkdir -p "$P"/{bin,etc,include,lib,share}
    chmod a-w "$P"
    before=$(tree_of "$P")
    install_copy 1.18.1
    uninstall
    has_tree "$P" "$before"
}

# with_mv SCRIPT: installs 1.22.0, and runs SCRIPT once, when some files are new and some old.
# ./replaced then names the kept copy of one that is new, and that a user might edit.
with_mv() {
    mkdir -p shims
    cat >shims/mv <<SHIM
#!/bin/sh
if [ ! -s $home/replaced ] && find $P -path '*/.ucxkit-swap/old/*' -type f -links 1 ! -name manifest -printf '%P\n' -quit | grep . >$home/replaced; then
    $1
fi
exec $(command -v mv) "\$@"
SHIM
    chmod +x shims/mv
    copy_of 1.22.0
    user env --default-signal "PATH=$home/shims:$PATH" setsid --wait make --silent -C "$copy" install prefix="$P"
}

@test "Ctrl-C while files are renamed leaves the old install whole" {
    install_copy 1.18.1
    run ! with_mv 'kill -INT 0'
    contains "$output" 'has been undone'
    is_as_fresh 1.18.1
}

@test "after SIGKILL the next run undoes the work first, also in a copy, and spares what was edited meanwhile" {
    install_copy 1.18.1
    run ! with_mv 'kill -KILL 0'
    killed=$(tree_of "$P")
    cp -a "$P" moved
    run -0 install_copy 1.18.1 "$home/moved"
    contains "$output" 'an earlier run was cut short'
    has_tree "$P" "$killed"
    P=$home/moved is_as_fresh 1.18.1

    swapped=$(sed 's,.ucxkit-swap/old/,,' replaced)
    echo edited >"$P/$swapped"
    uninstall
    same "$(<"$P/$swapped")" edited
    cmp "$P/$swapped.ucxkit-original" "moved/$swapped"
}

@test "a second install waits for the first, and they do not mix" {
    install_copy 1.13.1
    copy_of 1.22.0
    write "$home/second.log" ''
    with_mv "touch $home/reached; until grep -q waiting $home/second.log; do sleep 0.1; done" 3>&- &
    until [[ -e reached ]] || ! kill -0 $!; do sleep 0.1; done
    install_copy 1.18.1 2>>second.log || echo waiting >>second.log
    echo waiting no more >>second.log
    wait $!
    contains "$(<second.log)" 'waiting for another install'
    is_as_fresh 1.18.1
}

@test "the number of processes does not grow with the number of files" {
    conda_in_prefix 1.18.1
    mv "$P" ucx
    conf build --with-ucx="$home/ucx" --enable-ucx-copy --prefix="$P"
    counts=()
    for extra in 0 300; do
        for ((i = 0; i < extra; i++)); do echo "$i" >"ucx/include/ucp/api/extra$i.h"; done
        mk build clean
        mk build
        rm -rf "$P"
        for step in install uninstall; do
            user env -C build strace -f -qq -e trace=clone,clone3,fork,vfork -e signal=none -o ../trace "$kit/scripts/install/$step"
            counts+=("$(grep -c '= [0-9]*$' trace)")
        done
    done
    ((counts[0] > 0))
    same "${counts[2]} ${counts[3]}" "${counts[0]} ${counts[1]}"
}
