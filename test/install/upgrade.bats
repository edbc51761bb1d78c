#!/usr/bin/env bats
# Upgrading, rolling back and uninstalling conda-forge's UCX.
. "$BATS_TEST_DIRNAME/../lib/install.bash"

@test "an upgrade and a rollback each end as a fresh install, and uninstall leaves the prefix empty" {
    start_with 1.18.1
    cp "$P/etc/ucx/ucx.conf" first.conf
    install_copy 1.22.0
    is_as_fresh 1.22.0
    run -1 cmp -s first.conf "$P/etc/ucx/ucx.conf"
    install_copy 1.18.1
    is_as_fresh 1.18.1
    uninstall
    is_empty "$P"
    run -0 uninstall
    contains "$output" 'removed nothing'
}

@test "a rollback from 1.22.0 to a built 1.13.1 leaves no stale file, and passes verify" {
    use_release
    start_with 1.22.0
    mk "$build" install prefix="$P"
    mk "$build" install prefix="$home/fresh"
    has_tree "$P" "$(tree_of "$home/fresh")"
    "$audit" verify --strict "$P"
}

@test "a repeated install restores a missing file and a changed mode, and rewrites nothing else" {
    start_with 1.18.1
    inode=$(stat -c %i "$P/lib/libucp.so.0.0.0")
    rm -r "$P/include/uct"
    chmod 600 "$P/bin/ucx_info"
    install_copy 1.18.1
    is_as_fresh 1.18.1
    same "$(stat -c %i "$P/lib/libucp.so.0.0.0")" "$inode"
}

@test "an open file and a hard link keep their old bytes" {
    start_with 1.18.1
    old=$conda
    ln "$P/lib/libucp.so.0.0.0" link
    exec {open}<"$P/lib/libucs.so.0.0.0"
    install_copy 1.22.0
    cmp link "$old/lib/libucp.so.0.0.0"
    cmp - "$old/lib/libucs.so.0.0.0" <&"$open"
}

@test "a moved prefix with another libdir is uninstalled from a directory that was never built, and upgraded, also through a link" {
    conda_ucx 1.22.0
    # shellcheck disable=SC2016
    conf lib64 --with-ucx="$conda" --enable-ucx-copy --prefix="$P" --libdir='${exec_prefix}/lib64' NVCC=false
    start_with 1.18.1
    mk lib64 uninstall
    is_empty "$P"

    mk lib64 install prefix="$home/before"
    mv -T before "$P"
    install_copy 1.18.1
    is_as_fresh 1.18.1

    user ln -s lib "$P/lib64"
    mk lib64 install
    diff -r --exclude=manifest "lib64/_ucx/stage$P/lib64" "$P/lib"
    mk lib64 uninstall
    same "$(find "$P" ! -type d)" "$P/lib64"
}

@test "files outside the prefix are upgraded and uninstalled too, also after make clean" {
    conda_ucx 1.18.1
    conf build --with-ucx="$conda" --enable-ucx-copy --prefix=/usr --sysconfdir=/etc
    mk build install DESTDIR="$home/root"
    write "$home/build/_ucx/stage/etc/ucx/ucx.conf" '# of the next version'
    mk build install DESTDIR="$home/root"
    same "$(tail -n 1 root/etc/ucx/ucx.conf)" '# of the next version'
    lacks "$(<root/usr/lib/ucx/manifest)" "$home"
    mk build clean
    mk build uninstall DESTDIR="$home/root"
    same "$(find root | paste -sd' ')" 'root root/usr'
}

@test "the number of processes does not grow with the number of files" {
    copy_of 1.18.1
    counts=()
    for modules in 1 100; do
        rm -rf "$P"
        write "$P/lib/libucp.so.0" "another UCX's"
        user mkdir "$P/lib/ucx"
        seq -f "$P/lib/ucx/libuct_knem.so.0.%g" "$modules" | user xargs touch
        for goal in install uninstall; do
            user strace -f --seccomp-bpf -qq -e trace=clone,clone3,fork,vfork -e signal=none -o trace make -s -C "$copy" "$goal" prefix="$P"
            counts+=("$(grep -c '= [0-9]*$' trace)")
        done
    done
    ((counts[0] > 0))
    same "${counts[2]} ${counts[3]}" "${counts[0]} ${counts[1]}"
}
