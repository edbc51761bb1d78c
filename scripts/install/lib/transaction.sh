# shellcheck shell=bash
# Changes many files as one step. put, remove and remove_directory collect the
# changes, and commit makes them. Needs enter_prefix.
#
# Each directory that changes gets a hidden one, with the new files in new/ and hard
# links to the old ones in old/. So every swap is a rename within one directory, which
# needs no space, and leaves running programs and other hard links with the old file.
#
# The journal lists the changes, and its name tells how far they are:
#   preparing   only hidden directories were written     settle removes them
#   swapping    files are being renamed              settle puts the old ones back
#   finishing   the new tree is in place             settle removes the hidden directories
# A line is "ACTION<tab>PATH<tab>CONTENT". ACTION is add, replace or remove for a
# file, and make or drop for a directory. A relative PATH lies in the prefix.
declare -g desk

swap=.ucxkit-swap
# By path.
declare -gA action_on=() new_content_of=() source_of=() keeps_owner=()

# put SOURCE PATH [keep-owner]: both have been surveyed.
put() {
    action_on[$2]=add
    [[ -z ${content_of[$2]-} ]] || action_on[$2]=replace
    source_of[$2]=$1 new_content_of[$2]=${content_of[$1]} keeps_owner[$2]=${3-}
}

remove() {
    action_on[$1]=remove
}

# It goes only if it ends up empty.
remove_directory() {
    if is_plain_directory "$1"; then action_on[$1]=drop; fi
}

commit() {
    ((${#action_on[@]})) || return 0
    plan_directories
    write_journal
    prepare
    advance preparing swapping
    swap_files
    advance swapping finishing
    finish drop
}

# Finishes or undoes whatever the journal lists, and can itself be cut short and
# run again. Sets settled to "finished" or "undone".
settle() {
    settled=undone
    if [[ -f $desk/swapping ]]; then
        read_journal swapping
        swap_back
        advance swapping preparing
    fi
    if [[ -f $desk/preparing ]]; then
        read_journal preparing
        finish make
    elif [[ -f $desk/finishing ]]; then
        settled=finished
        read_journal finishing
        finish drop
    fi
}

has_journal() {
    [[ -f $desk/preparing || -f $desk/swapping || -f $desk/finishing ]]
}

# attempt WHAT COMMAND...
attempt() {
    local words
    words=$("${@:2}" 2>&1) ||
        die "cannot $1:"$'\n'"$(head -n 3 <<<"$words")" "Remove the cause, and run 'make install' or 'make uninstall' again. No file was lost."
}

## The journal

write_journal() {
    [[ -d $desk ]] || attempt "write in ${desk%/*}" mkdir -- "$desk"
    attempt "write in $desk" print_journal_to "$desk/preparing"
    flush "$desk/preparing" "$desk" "${desk%/*}/"
}

print_journal_to() {
    local path text=$'ucxkit-journal\t1\n'
    for path in "${!action_on[@]}"; do
        text+=${action_on[$path]}$'\t'${path#"$prefix"/}$'\t'${new_content_of[$path]-}$'\n'
    done
    printf %s "$text" >"$1"
}

# A journal that was cut off had not led to any change yet.
read_journal() {
    local action path content
    action_on=() new_content_of=()
    while IFS=$'\t' read -r action path content; do
        if [[ $action == ucxkit-journal ]]; then
            [[ $path == 1 ]] || die "a newer ucxkit was cut short in $prefix" "Run 'make install' or 'make uninstall' with that one."
        else
            [[ $path == /* ]] || path=$prefix/$path
            action_on[$path]=$action new_content_of[$path]=$content
        fi
    done <"$desk/$1"
}

# advance FROM TO
advance() {
    attempt "rename the journal in $desk" mv -fT -- "$desk/$1" "$desk/$2"
    flush "$desk"
}

# Lets what was written outlast a power cut, and shows a full disk that NFS kept quiet about.
flush() {
    (($# == 0)) || attempt "write to the disk of $prefix" sync -- "$@"
}

# select_paths ACTIONS: sets paths to those with one of these actions, and names_in
# to their names, one a line, by directory.
select_paths() {
    local path directory
    declare -gA names_in=()
    paths=()
    for path in "${!action_on[@]}"; do
        has "$1" "${action_on[$path]}" || continue
        paths+=("$path")
        directory=${path%/*}
        names_in[${directory:-/}]+=${path##*/}$'\n'
    done
}

# paths_of DIRECTORY PLACE: sets batch to the selected names of DIRECTORY, as they are called in PLACE.
paths_of() {
    local names=${names_in[$1]}
    batch=()
    # No here-string: an older bash writes it to a disk that may be full.
    while [[ -n $names ]]; do
        batch+=("$2/${names%%$'\n'*}")
        names=${names#*$'\n'}
    done
}

## Forward

# Finds the directories that are missing, and those that are not ours to write in.
plan_directories() {
    local directory
    select_paths 'add replace remove drop'
    for directory in "${!names_in[@]}"; do
        require_writable "$directory"
        [[ ! -e $directory/$swap ]] ||
            die "$directory/$swap is left from a run whose journal is not in $prefix; nothing was changed" \
                "Run that install again. Or take what you need from that directory, and remove it."
        while [[ ! -d $directory/ ]]; do
            action_on[$directory]='make'
            directory=${directory%/*}
        done
    done
}

prepare() {
    local directory path hidden=() written=()
    select_paths 'add replace'
    for directory in "${!names_in[@]}"; do hidden+=("$directory/$swap/new"); done
    for path in "${paths[@]}"; do
        [[ ${new_content_of[$path]} == link:* ]] || written+=("${path%/*}/$swap/new/${path##*/}")
    done
    select_paths 'replace remove'
    for directory in "${!names_in[@]}"; do hidden+=("$directory/$swap/old"); done
    ((${#hidden[@]})) || return 0

    attempt "make directories in $prefix" mkdir -p -- "${hidden[@]}"
    for directory in "${!names_in[@]}"; do
        paths_of "$directory" "$directory"
        attempt "keep the old files of $directory" link_or_copy "$directory/$swap/old" "${batch[@]}"
    done
    attempt "copy the new files to $prefix" copy_sources '' --no-same-owner
    attempt "copy the originals in $prefix" copy_sources keep-owner --numeric-owner
    select_paths 'add replace remove make'
    flush "${written[@]}" "${hidden[@]}" "${hidden[@]%/*}" "${!names_in[@]}"
}

# link_or_copy DIRECTORY FILE...: Linux links no file of another user, and some file systems none at all.
link_or_copy() {
    local file copies=()
    ln -P -t "$1" -- "${@:2}" 2>/dev/null && return
    for file in "${@:2}"; do
        [[ -L $file ]] || copies+=("$1/${file##*/}")
    done
    rm -rf -- "$1" && mkdir -- "$1" && cp -a -t "$1" -- "${@:2}" && sync -- "$1" "${copies[@]}"
}

# copy_sources KEEP-OWNER TAR-OPTION: tar, unlike cp, fills every directory in one run.
copy_sources() {
    local path sources=() renames=() pattern
    for path in "${!source_of[@]}"; do
        [[ ${keeps_owner[$path]} == "$1" ]] || continue
        sources+=("${source_of[$path]}")
        escape '\.[*^$' "${source_of[$path]}"
        pattern=^$REPLY\$
        escape '\&' "${path%/*}/$swap/new/${path##*/}"
        # No path holds a tab. S leaves the targets of links alone.
        renames+=("--transform=s"$'\t'"$pattern"$'\t'"$REPLY"$'\tS')
    done
    ((${#sources[@]})) || return 0
    TAR_OPTIONS='' tar -cPf - --format=posix --no-unquote --hard-dereference "${renames[@]}" -- "${sources[@]}" |
        TAR_OPTIONS='' tar -xPpf - --warning=no-timestamp "$2"
}

# escape CHARACTERS TEXT: sets REPLY to TEXT, with a backslash before each of them.
escape() {
    local i
    REPLY=$2
    for ((i = 0; i < ${#1}; i++)); do
        REPLY=${REPLY//"${1:i:1}"/"\\${1:i:1}"}
    done
}

swap_files() {
    local directory
    select_paths 'add replace'
    for directory in "${!names_in[@]}"; do
        paths_of "$directory" "$directory/$swap/new"
        attempt "put the new files in $directory" mv -f -t "$directory/" -- "${batch[@]}"
    done
    select_paths remove
    ((${#paths[@]} == 0)) || attempt "remove the old files from $prefix" rm -f -- "${paths[@]}"
    flush_changed_directories
}

flush_changed_directories() {
    local directory directories=()
    select_paths 'add replace remove'
    for directory in "${!names_in[@]}"; do
        [[ ! -d $directory/$swap ]] || directories+=("$directory/")
    done
    flush "${directories[@]}"
}

# finish make|drop: removes the hidden directories, those directories if they are empty, and the journal.
finish() {
    local directory hidden=() directories=() parents=()
    select_paths 'add replace remove'
    for directory in "${!names_in[@]}"; do hidden+=("$directory/$swap"); done
    attempt "remove the hidden directories from $prefix" rm -rf -- "${hidden[@]}"

    select_paths "$1"
    for directory in "${paths[@]}"; do
        if is_plain_directory "$directory"; then directories+=("$directory"); fi
    done
    ((${#directories[@]} == 0)) || attempt "remove the empty directories from $prefix" remove_empty_directories "${directories[@]}"

    # The journal must not go before the things that only it knows of.
    select_paths 'add replace remove make drop'
    for directory in "${!names_in[@]}"; do
        [[ ! -d $directory/ ]] || parents+=("$directory/")
    done
    flush "${parents[@]}"
    attempt "remove the journal from $desk" rm -f -- "$desk"/{preparing,finishing}
    forget_changes
}

forget_changes() {
    action_on=() new_content_of=() source_of=()
    forget_survey
}

remove_empty_directories() {
    printf '%s\0' "$@" | sort -rz | xargs -0 rmdir --ignore-fail-on-non-empty --
}

## Back

swap_back() {
    local path old directory added=()
    local -A returning=()
    select_paths 'add replace remove'
    forget_survey
    survey "${paths[@]}"
    for path in "${paths[@]}"; do
        old=${path%/*}/$swap/old/${path##*/}
        was_swapped "$path" || continue
        if [[ -n ${content_of[$path]-} && ${content_of[$path]} != "${new_content_of[$path]}" ]]; then
            rescue "$old" "$path"
        elif [[ ${action_on[$path]} == add ]]; then
            added+=("$path")
        elif lies_at "$old"; then
            returning[${path%/*}]+=${path##*/}$'\n'
        fi
    done
    for directory in "${!returning[@]}"; do
        names_in[$directory]=${returning[$directory]}
        paths_of "$directory" "$directory/$swap/old"
        attempt "put the old files back in $directory" mv -f -t "$directory/" -- "${batch[@]}"
    done
    attempt "remove the new files from $prefix" rm -f -- "${added[@]}"
    flush_changed_directories
}

was_swapped() {
    if [[ ${action_on[$1]} == remove ]]; then
        ! lies_at "$1"
    else
        ! lies_at "${1%/*}/$swap/new/${1##*/}"
    fi
}

# rescue OLD PATH: someone has edited PATH since the run was cut short, so both stay.
rescue() {
    lies_at "$1" || return 0
    free_name "$2.ucxkit-original"
    attempt "keep the old $2" mv -T -- "$1" "$REPLY"
    say "kept $2, which was edited meanwhile; the one from before is $REPLY"
}

# free_name PATH: sets REPLY to PATH, with a number added if that is taken.
free_name() {
    local number=0
    REPLY=$1
    while lies_at "$REPLY" || [[ -n ${action_on[$REPLY]-} ]]; do
        REPLY=$1.$((++number))
    done
}
