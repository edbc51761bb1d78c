#!/usr/bin/env bats
# What the user has edited or put in the prefix is never lost.
. "$BATS_TEST_DIRNAME/../lib/install.bash"

@test "an edited ucx.conf outlasts an upgrade and an uninstall" {
    start_with 1.18.1
    write "$P/etc/ucx/ucx.conf" UCX_TLS=sm
    edited=$(<"$P/etc/ucx/ucx.conf")
    run -0 install_copy 1.22.0
    contains "$output" "kept your $P/etc/ucx/ucx.conf"
    conda_ucx 1.22.0
    contains "$(<"$P/etc/ucx/ucx.conf.new")" "$(<"$conda/etc/ucx/ucx.conf")"
    run -0 uninstall
    contains "$output" "kept your $P/etc/ucx/ucx.conf"
    same "$(find "$P" ! -type d)" "$P/etc/ucx/ucx.conf"
    same "$(<"$P/etc/ucx/ucx.conf")" "$edited"
}

@test "a ucx.conf that was there first, or is a link, is kept; one that was taken from ucx.conf.new is ours again" {
    write "$home/site.conf" UCX_TLS=sm
    user mkdir -p "$P/etc/ucx"
    user ln -s "$home/site.conf" "$P/etc/ucx/ucx.conf"
    run -0 install_copy 1.18.1
    contains "$output" "add UCX_MODULE_DIR=/nonexistent to your $P/etc/ucx/ucx.conf"
    same "$(<"$P/etc/ucx/ucx.conf")" UCX_TLS=sm
    user mv "$P"/etc/ucx/ucx.conf{.new,}
    install_copy 1.22.0
    contains "$(<"$P/etc/ucx/ucx.conf")" "$(<"$conda/etc/ucx/ucx.conf")"
    uninstall
    prints_nothing find "$P" ! -type d
}

@test "the advice on a kept ucx.conf names the file that UCX reads, by the path that the user gave it" {
    conda_ucx 1.22.0
    conf build --with-ucx="$conda" --enable-ucx-copy --prefix=/usr --sysconfdir=/etc --libdir=/usr/lib64 NVCC=false
    for etc in etc usr/etc; do
        root=$(user mktemp -d "$home/root.XXXXXX")
        file=$root/$etc/ucx/ucx.conf
        write "$file" UCX_BCOPY_THRESH=77
        run -0 mk build install DESTDIR="$root"
        contains "$output" "add UCX_MODULE_DIR=/nonexistent to your $file"
        write "$file" UCX_MODULE_DIR=/nonexistent
        contains "$(LD_LIBRARY_PATH=$root/usr/lib64 "$root/usr/bin/ucx_info" -c)" UCX_MODULE_DIR=/nonexistent UCX_BCOPY_THRESH=77
        run -0 mk build install DESTDIR="$root"
        lacks "$output" UCX_MODULE_DIR
    done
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
    files_in() { env -C "$1" find include lib share -name ucxkit-originals -prune -o ! -type d -print | sort; }
    same "$(files_in "$P")" "$(files_in "$copy/fresh")"
    same "$(fact "$P" .version)" 1.18.1
}

@test "a rollback to UCX 1.18 names the setting of the user's ucx.conf that harms it" {
    start_with 1.22.0
    write "$P/etc/ucx/ucx.conf" UCX_CMA_BW=2000MBps
    run -0 install_copy 1.22.0
    lacks "$output" UCX_CMA_BW
    run -0 install_copy 1.18.1
    contains "$output" "remove UCX_CMA_BW from $P/etc/ucx/ucx.conf"
}
