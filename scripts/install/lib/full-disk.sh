# shellcheck shell=bash
# Lets an uninstall work where there is no room for a transaction. Needs enter_prefix.
declare -g desk lock prefix record_manifest action_on source_of new_content_of content_of dropped_directories

tells_of_full_disk() {
    [[ $1 == *@(No space left on device|Disk quota exceeded)* ]]
}

has_room_for_lock() {
    ! tells_of_full_disk "$({ true >>"$lock"; } 2>&1)"
}

commit_even_if_full() {
    local words
    if ! is_our_lock_file; then
        commit_without_journal
    elif ! words=$(commit 2>&1); then
        if ! tells_of_full_disk "$words"; then
            printf '%s\n' "$words" >&2
            exit 1
        fi
        # The subshell keeps the planned changes from being forgotten.
        if new_tree_is_in_place; then
            (settle)
        else
            (settle)
            commit_without_journal
        fi
    fi
    forget_changes
}

# Only renames and removes. The manifest goes after all that it must vouch for, so another run can finish this one.
# An original that equals our file comes back after that: with its saved copy gone, it would pass for ours.
commit_without_journal() {
    local path early=() late=()
    local -A is_original=()
    say "the disk is full, so the files go one by one; if that is cut short, run 'make uninstall' again"
    for path in "${source_of[@]}"; do is_original[$path]=yes; done
    for path in "${!action_on[@]}"; do
        if [[ ${action_on[$path]} == drop || $path == "$record_manifest" || -n ${is_original[$path]-} ]]; then
            continue
        elif [[ ${new_content_of[$path]-} == "${content_of[$path]-}" ]]; then
            late+=("$path")
        else
            early+=("$path")
        fi
    done
    attempt "remove the files from $prefix" change_in_order "${early[@]}" "$record_manifest" "${late[@]}"
    group_changes
    remove_empty_directories "${dropped_directories[@]}"
}

change_in_order() {
    local path
    for path; do
        if [[ ${action_on[$path]} == remove ]]; then
            rm -f -- "$path" || return
        else
            mkdir -p -- "${path%/*}" && mv -fT -- "${source_of[$path]}" "$path" || return
        fi
    done
}
