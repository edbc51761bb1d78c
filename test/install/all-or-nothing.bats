#!/usr/bin/env bats
# An install or uninstall that is stopped leaves the old tree or the new one. faults.bats stops them at random steps.
. "$BATS_TEST_DIRNAME/../lib/install.bash"

@test "a read-only directory, or a directory or file in the wrong place, changes nothing" {
    start_with 1.18.1
    for pair in 'chmod a-w include/ucp/api|cannot write in' 'chmod 0 include/uct|cannot look into' \
        'mkdir lib/ucx/libuct_ib_efa.so.0|should be a file' 'touch include/ucp/api/device|where a directory belongs' \
        'ln -s nowhere include/ucp/api/device|where a directory belongs' 'mkfifo lib/ucx/libuct_ib_efa.so|should be a file'; do
        read -ra damage <<<"${pair%|*}"
        rm -rf damaged
        cp -a "$P" damaged
        user env -C damaged "${damage[@]}"
        run -2 install_copy 1.22.0 "$home/damaged"
        contains "$output" "${pair#*|}" "damaged/${damage[-1]}" 'nothing was changed'
        chmod 755 damaged/include/{ucp/api,uct}
        if [[ ${damage[0]} != chmod ]]; then rm -r "damaged/${damage[-1]}"; fi
        P=$home/damaged is_as_fresh 1.18.1
    done
}

@test "Ctrl-C while files are renamed leaves the old install whole" {
    start_with 1.18.1
    copy_of 1.22.0
    run ! interrupt "$copy" 'kill -INT 0'
    contains "$output" 'has been undone'
    is_as_fresh 1.18.1
}

@test "after SIGKILL the next run undoes the work first, also in a copy, and spares what was edited meanwhile" {
    start_with 1.18.1
    copy_of 1.22.0
    run ! interrupt "$copy" 'kill -KILL 0'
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
    start_with 1.18.1
    copy_of 1.22.0
    write "$home/second.log" ''
    interrupt "$copy" "touch $home/reached; until grep -q waiting $home/second.log; do sleep 0.1; done" 3>&- &
    until [[ -e reached ]] || ! kill -0 $!; do sleep 0.1; done
    install_copy 1.18.1 2>>second.log || echo waiting >>second.log
    echo waiting no more >>second.log
    wait $!
    contains "$(<second.log)" 'waiting for another install'
    is_as_fresh 1.18.1
}

# on_small_disk SCRIPT: runs it in a private file system at $P, which holds conda-forge's 1.22.0.
# There, 'fill KILOBYTES' leaves that much free, and 'is_unchanged' frees the disk and compares it with that UCX.
# shellcheck disable=SC2016
on_small_disk() {
    user unshare -rm true || lacking 'this user may not make a mount namespace'
    use_overlay_in_place
    copy_of 1.18.1
    user mkdir "$P"
    export -f tree_of
    export P overlay copy
    run -0 user unshare -rm bash -ec '
        mount -t tmpfs -o size=100m disk "$P"
        cp -R --preserve=mode "$overlay"/ucx/. "$P"
        before=$(tree_of "$P")
        fill() { head -c 100m /dev/zero >"$P/filler" 2>/dev/null || truncate --size="-$1K" "$P/filler"; }
        is_unchanged() { rm -f "$P/filler" && diff <(echo "$before") <(tree_of "$P"); }
        eval "$1"' bash "$1"
}

@test "an overlay on a full disk changes nothing, wherever the space ends" {
    # shellcheck disable=SC2016
    on_small_disk 'for ((free = 0; ; free += 32)); do
            fill $free
            if make -s -C "$overlay" install prefix="$P"; then break; fi
            echo "stopped with ${free}K"
            is_unchanged
        done'
    contains "$output" 'stopped with 0K' 'stopped with 64K' 'No space left on device'
}

@test "on a full disk, an uninstall still takes off an overlay, and an install over another UCX" {
    # shellcheck disable=SC2016
    on_small_disk 'for build in "$overlay" "$copy"; do
            make -s -C "$build" install prefix="$P"
            fill 0
            make -s -C "$build" uninstall prefix="$P"
            is_unchanged
        done'
    same "$(grep -c 'the disk is full' <<<"$output")" 2
}
