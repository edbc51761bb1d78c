#!/usr/bin/env bats
# Power cuts, which need root and loop devices.
. "$BATS_TEST_DIRNAME/../lib/install.bash"

# cut_power_at_mv NUMBER COMMAND...: copies the disk to ./cut.img as it is just after that mv.
# Syncing another file first commits the renames, but not the bytes that nobody has synced.
cut_power_at_mv() {
    mkdir -p shims
    cat >shims/mv <<SCRIPT
#!/bin/sh
$(command -v mv) "\$@" || exit
echo >>$home/calls
[ "\$(wc -l <$home/calls)" = $1 ] || exit 0
echo >>$home/disk/other && sync $home/disk/other && cp $home/disk.img $home/cut.img
SCRIPT
    chmod +x shims/mv
    rm -f calls cut.img
    PATH=$home/shims:$PATH "${@:2}"
}

cut_power_at_each_mv() {
    local step
    mount -o loop,noauto_da_alloc disk.img disk || return
    for ((step = 1; ; step += 2)); do
        make -s -C "$1" install prefix="$home/disk/ucx" && sync -f disk &&
            cut_power_at_mv "$step" make -s -C "$2" install prefix="$home/disk/ucx" || return
        [[ -f cut.img ]] || break
        mount -o loop cut.img cut && make -s -C "$1" install prefix="$home/cut/ucx" &&
            has_tree cut/ucx "$(tree_of fresh)" && umount cut || return
    done
    ((step > 10))
}

@test "after a power cut in an upgrade, the next install ends as a fresh one" {
    [[ $EUID == 0 && -e /dev/loop-control ]] || skip 'this needs root and loop devices'
    require mkfs.ext4
    require_namespaces
    install_copy 1.18.1 "$home/fresh"
    old=$copy
    copy_of 1.22.0
    truncate --size=160M disk.img
    mkfs.ext4 -q disk.img
    mkdir disk cut
    export -f cut_power_at_each_mv cut_power_at_mv has_tree tree_of fail
    home=$home unshare --mount bash -c 'cut_power_at_each_mv "$@"' bash "$old" "$copy"
}
