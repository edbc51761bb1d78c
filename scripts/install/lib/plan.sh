# shellcheck shell=bash
# Decides what becomes of each path, for install and uninstall alike. One rule runs
# through it: a file is ours only while it is as we installed it, and whatever is
# not ours is left alone or saved. Needs read_record.
declare -g prefix libdir destdir mode_of record_kind record_manifest original_content_of

# The paths that the next manifest accounts for.
declare -gA in_use=()
# What to tell the user once the plan has been carried out.
remarks=() saved_count=0 restored_count=0 removed_count=0

is_ours() {
    [[ -n ${content_of[$1]-} && ${content_of[$1]} == "${installed[$1]-}" ]]
}

## A file that the new install has

# plan_file SOURCE PATH
plan_file() {
    local source=$1 path=$2
    make_room "$path"
    if [[ ${content_of[$path]-} != "${content_of[$source]}" || ${mode_of[$path]} != "${mode_of[$source]}" ]]; then
        put "$source" "$path"
    fi
    list_entry file "$path" "${content_of[$source]}"
}

# plan_settings SOURCE PATH: as plan_file, but an edited file stays in force.
plan_settings() {
    local source=$1 path=$2 present=${content_of[$2]-}
    if [[ -z $present || $present == directory || $present == "${content_of[$source]}" ]] || is_ours "$path"; then
        plan_file "$source" "$path"
        return
    fi
    in_use[$path]=yes
    keep_original "$path"
    if [[ -n ${installed[$path]-} ]]; then list_entry file "$path" "${installed[$path]}"; fi
    plan_file "$source" "$path.new"
    remarks+=("kept your $path; the new one is $path.new")
}

# Whoever has moved ucx.conf.new over ucx.conf has no edits left in it.
accept_offered_settings() {
    local path
    for path in "${!installed[@]}"; do
        if [[ $path == *.conf.new && ${content_of[${path%.new}]-} == "${installed[$path]}" ]]; then
            installed[${path%.new}]=${installed[$path]}
        fi
    done
}

# Sees that nothing is lost when PATH is written.
make_room() {
    local path=$1 present=${content_of[$1]-}
    in_use[$path]=yes
    case $present in
    directory | special) die "$path should be a file, and is a ${present/special/device or pipe}; nothing was changed" "Move it away." ;;
    unreadable) die "cannot read $path, so it cannot be saved; nothing was changed" "Make it readable, or use sudo." ;;
    esac
    if [[ -z $present ]] || is_ours "$path" || is_same_as_original "$path"; then
        keep_original "$path"
    else
        if has_original "$path"; then set_original_aside "$path"; fi
        save_original "$path"
    fi
}

## A file that it lacks

# Takes out every file of the record that is not in use, and then the directories.
plan_removals() {
    local path
    local -A recorded=()
    for path in "${!installed[@]}" "${!original_of[@]}"; do recorded[$path]=yes; done
    for path in "${!recorded[@]}"; do
        if [[ -z ${in_use[$path]-} ]]; then plan_removal "$path"; fi
    done
    for path in "${!directory_is_ours[@]}"; do
        if [[ -z ${in_use[$path]-} ]]; then remove_directory "$path"; fi
    done
}

plan_removal() {
    local path=$1
    if is_same_as_original "$path" && ! is_ours "$path"; then
        remove "${original_of[$path]}"
    elif [[ -n ${content_of[$path]-} ]] && ! is_ours "$path"; then
        remarks+=("kept your $path, which is not as it was installed")
        if has_original "$path"; then set_original_aside "$path"; fi
    elif has_original "$path"; then
        restore_original "$path"
    elif [[ -n ${original_of[$path]-} && $record_kind == overlay ]]; then
        remarks+=("kept $path, because the saved original, ${original_of[$path]}, is gone")
    elif is_ours "$path"; then
        remove "$path"
        if [[ $path != "$record_manifest" ]]; then ((++removed_count)); fi
    fi
}

## Originals: the files of others that an install replaced

has_original() {
    [[ -n ${original_of[$1]-} && -n ${content_of[${original_of[$1]}]-} ]]
}

is_same_as_original() {
    has_original "$1" && [[ ${content_of[$1]-} == "${content_of[${original_of[$1]}]}" ]]
}

save_original() {
    local name=${1#"$prefix"/} saved
    saved=$libdir/ucx/ucxkit-originals/${name#"$destdir"/}
    # Asking first spares a process for each file.
    if is_taken "$saved"; then saved=$(free_name "$saved"); fi
    put "$1" "$saved" keep-owner
    list_entry original "$1" "${content_of[$1]}" "$saved"
    in_use[$saved]=yes
    ((++saved_count))
}

# Hands it on to the next manifest.
keep_original() {
    if [[ -z ${original_of[$1]-} ]]; then return 0; fi
    list_entry original "$1" "${original_content_of[$1]}" "${original_of[$1]}"
    if has_original "$1"; then in_use[${original_of[$1]}]=yes; fi
}

restore_original() {
    local saved=${original_of[$1]}
    [[ ${content_of[$saved]} == "${original_content_of[$1]}" ]] ||
        die "the saved original $saved is damaged or unreadable; nothing was changed" "Restore it from a backup, or remove it."
    remove "$saved"
    put "$saved" "$1" keep-owner
    ((++restored_count))
}

# Someone has changed the file since we replaced it. Theirs stays, and so does the original.
set_original_aside() {
    remove "${original_of[$1]}"
    put_beside "${original_of[$1]}" "$1"
}

# put_beside SAVED PATH
put_beside() {
    local aside
    aside=$(free_name "$2.ucxkit-original")
    put "$1" "$aside" keep-owner
    remarks+=("$2 has changed since it was installed; the file from before that install is now $aside")
}

## Directories

# Lists the directories that are in use and that an install made, this one or an earlier one.
plan_directories_in_use() {
    local path
    for path in "${!in_use[@]}"; do
        while path=${path%/*} && [[ -n $path && $path != "$prefix" && -z ${in_use[$path]-} ]]; do
            in_use[$path]=yes
            if [[ -n ${directory_is_ours[$path]-} ]] || ! lies_at "$path"; then
                list_entry folder "$path"
            fi
        done
    done
}

## Telling the user

# count_of NUMBER NOUN
count_of() {
    if (($1 == 1)); then echo "1 $2"; else echo "$1 $2s"; fi
}

tell_remarks() {
    local remark
    if ((${#remarks[@]} > 0)); then
        while IFS= read -r remark; do say "$remark"; done < <(printf '%s\n' "${remarks[@]}" | sort)
    fi
    remarks=() restored_count=0 removed_count=0
}
