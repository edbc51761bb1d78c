# shellcheck shell=bash
# The first release wrote no manifest, so what it installed counts as someone else's UCX.
# But its overlay saved the files that it replaced, in ucxkit-originals under their absolute
# paths, and those are the user's. Needs enter_prefix.
declare -g prefix content_of

# Prints the directory in which that overlay saved the prefix, under the name that the prefix had then.
# Each overlay replaced ucx.pc. Later releases save it under its relative name, which does not match.
find_saved_prefix() {
    local lib ending saved
    list_libdirs | while IFS= read -r lib; do
        ending=${lib#"$prefix"}/pkgconfig/ucx.pc
        [[ -d $lib/ucx/ucxkit-originals ]] || continue
        find "$lib/ucx/ucxkit-originals" -name ucx.pc | while IFS= read -r saved; do
            if [[ $saved == "$lib"/ucx/ucxkit-originals/*"$ending" ]]; then printf '%s\n' "${saved%"$ending"}"; fi
        done
    done | sed -n 1p
}

has_first_release_originals() {
    [[ -n $(find_saved_prefix) ]]
}

# Nothing proves that a file of that overlay is unedited, so none is deleted.
restore_first_release_originals() {
    local saved_prefix store names directories name directory
    saved_prefix=$(find_saved_prefix)
    store=${saved_prefix%/ucx/ucxkit-originals/*}/ucx/ucxkit-originals
    mapfile -t names < <(find "$saved_prefix" ! -type d -printf '%P\n')
    read_contents "${names[@]/#/"$saved_prefix/"}" "${names[@]/#/"$prefix/"}"
    for name in "${names[@]}"; do
        plan_first_release_original "$saved_prefix/$name" "$prefix/$name"
    done

    if [[ -f $store/done && ! -s $store/done ]]; then remove "$store/done"; fi
    mapfile -t directories < <(find "$store" -type d)
    for directory in "${directories[@]}"; do remove_directory "$directory"; done
    commit
    say "put back the files that an overlay of the first release had replaced in $prefix.
That release kept no manifest, so the overlay's own files stay, as NAME.ucxkit-overlay where they were in the way."
    tell_remarks
}

# plan_first_release_original SAVED PATH
plan_first_release_original() {
    local saved=$1 path=$2 aside
    if [[ -z ${content_of[$path]-} ]]; then
        put "$saved" "$path" keep-owner
    elif [[ ${content_of[$path]} == "${content_of[$saved]}" && ${content_of[$path]} != unreadable ]]; then
        : # An overlay that was cut short has not replaced it.
    elif looks_like_overlay_file "$path" && is_usable_copy "$saved"; then
        aside=$(free_name "$path.ucxkit-overlay")
        put "$path" "$aside" keep-owner
        put "$saved" "$path" keep-owner
    else
        put_beside "$saved" "$path"
    fi
    remove "$saved"
}

# A full disk may have left it empty.
is_usable_copy() {
    [[ -s $1 || -L $1 ]]
}

# This only chooses which of two files is in force. One that the UCX's owner has put there since should be.
looks_like_overlay_file() {
    [[ -f $1 ]] && grep -qsE 'ucxkit|UCXKIT|_ucx_|a scope of its own|^multi_thread=|^prefix=\$\{pcfiledir\}' "$1"
}
