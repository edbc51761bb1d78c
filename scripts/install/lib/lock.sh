# shellcheck shell=bash
# Lets one install or uninstall work in a prefix at a time, and leaves the prefix
# whole and tidy however that one ends.
declare -g prefix libdir

lock_is_busy=75

# enter_prefix [even-if-full]: waits for the prefix, and settles what an interrupted run left in it. Sets:
#   desk       the directory for the journal and for drafts
#   lock       the file that is locked, beside it
#   existed    the nearest directory above them that was there before this run
#   recovered  yes if an earlier run had been cut short, or no
enter_prefix() {
    local signal place
    choose_umask
    place=$(choose_place_for_desk)
    require_writable "$place"
    lock=$place/.ucxkit-lock desk=$place/.ucxkit-work existed=$(nearest_existing "$place")
    trap 'leave_prefix $?' EXIT
    for signal in HUP INT QUIT PIPE TERM XFSZ; do
        trap 'leave_prefix 1' "$signal"
    done
    if [[ -z ${1-} ]] || has_room_for_lock; then take_lock; fi

    recovered=no
    if [[ -d $desk ]]; then
        recovered=yes
        clear_desk 'an earlier run was cut short'
    fi
}

# Everyone can read an install. Its directories are the group's to change, as an upgrade by a colleague needs,
# if the user's umask says so, or if the prefix is a group's already.
choose_umask() {
    if is_package_build; then
        umask 022
    elif ((($(umask) & 020) == 0)) || [[ -g $prefix/ && -n $(find "$prefix/" -maxdepth 0 -perm -g=w) ]]; then
        umask 002
    else
        umask 022
    fi
}

# The top of the prefix outlasts an uninstall. Where only the directories below it
# are the user's, as in some /usr/local, libdir serves.
choose_place_for_desk() {
    if [[ -d $libdir/.ucxkit-work ]] || { ! can_write_in "$prefix" && can_write_in "$libdir"; }; then
        printf '%s\n' "$libdir"
    else
        printf '%s\n' "$prefix"
    fi
}

# can_write_in DIRECTORY: also true if it can be made.
can_write_in() {
    is_writable_directory "$(nearest_existing "$1")"
}

# The lock is on a file that is open for writing, since only that reaches other
# nodes over NFS. Its holder removes it, so a waiter may have to start again.
take_lock() {
    local status tries=0
    until is_our_lock_file; do
        ((++tries < 1000)) || die "cannot lock $lock; nothing was changed" "Check that /proc is mounted."
        [[ -d ${lock%/*}/ ]] || attempt "make ${lock%/*}" mkdir -p -- "${lock%/*}"
        exec 9>>"$lock" || die "cannot create $lock; nothing was changed" "Free some space there, or use sudo."
        status=0
        flock --nonblock --conflict-exit-code $lock_is_busy 9 || status=$?
        if ((status == lock_is_busy)); then
            say "waiting for another install or uninstall in $prefix"
            flock 9
        elif ((status != 0)); then
            say "warning: the file system of $prefix has no locks; see that no other install runs there now"
        fi
    done
}

is_our_lock_file() {
    [[ /dev/fd/9 -ef $lock ]]
}

holds_lock() {
    local status=0
    is_our_lock_file || return 1
    flock --nonblock --conflict-exit-code $lock_is_busy 9 2>/dev/null || status=$?
    ((status != lock_is_busy)) && is_our_lock_file
}

# leave_prefix STATUS. The tools that it starts ignore a second Ctrl-C as well.
leave_prefix() {
    trap '' HUP INT QUIT PIPE TERM XFSZ
    trap - EXIT
    local status=$1 directory=${lock%/*}
    set +e
    if holds_lock; then
        if [[ -d $desk ]]; then (clear_desk 'this run did not end as planned') || status=1; fi
        rm -f -- "$lock" || status=1
    fi
    exec 9>&-
    # A failed first install leaves no empty prefix behind.
    while ((status != 0)) && [[ $directory == "${existed%/}"/* ]] && rmdir -- "$directory" 2>/dev/null; do
        directory=${directory%/*}
    done
    exit "$status"
}

# clear_desk OCCASION
clear_desk() {
    local outcome=undone
    if has_journal; then
        if new_tree_is_in_place; then outcome=finished; fi
        settle
        say "$1; its work in $prefix has been $outcome"
    fi
    attempt "remove $desk" rm -rf -- "$desk"
}
