# shellcheck shell=bash
# Changes many files as one step. put, remove and remove_directory collect the
# changes, and commit makes them. Needs enter_prefix.
#
# Each directory that changes gets a hidden one, with the new files in new/ and hard
# links to the old ones in old/. So every swap is a rename within one directory, which
# needs no space, and leaves running programs and other hard links with the old file.
#
# The journal lists the changes, and its name tells how far they are:
#   preparing   only hidden directories were written   settle removes them
#   swapping    files are being renamed                settle puts the old ones back
#   finishing   the new tree is in place               settle removes the hidden directories
# A line is "ACTION<tab>PATH<tab>CONTENT". ACTION is add, replace or remove for a
# file, and make or drop for a directory. A relative PATH lies in the prefix.
declare -g desk prefix content_of

swap=.ucxkit-swap
# The changes, by path.
declare -gA action_on=() new_content_of=() source_of=() keeps_owner=()

# put SOURCE PATH [keep-owner]: the contents of both have been read.
put() {
    if [[ -n ${content_of[$2]-} ]]; then action_on[$2]=replace; else action_on[$2]=add; fi
    source_of[$2]=$1 new_content_of[$2]=${content_of[$1]} keeps_owner[$2]=${3-}
}

remove() {
    action_on[$1]=remove
}

# It goes only if it ends up empty.
remove_directory() {
    if is_plain_directory "$1"; then action_on[$1]=drop; fi
}

is_taken() {
    lies_at "$1" || [[ -n ${action_on[$1]-} ]]
}

# free_name PATH: prints it, with a number added if it is taken.
free_name() {
    local path=$1 number=0
    while is_taken "$path"; do path=$1.$((++number)); done
    printf '%s\n' "$path"
}

commit() {
    if ((${#action_on[@]} == 0)); then return 0; fi
    plan_directories
    write_journal
    prepare
    advance preparing swapping
    swap_files
    advance swapping finishing
    finish "${dropped_directories[@]}"
}

# Finishes or undoes whatever the journal lists, and can itself be cut short and run again.
settle() {
    if [[ -f $desk/swapping ]]; then
        read_journal swapping
        swap_back
        advance swapping preparing
    fi
    if [[ -f $desk/preparing ]]; then
        read_journal preparing
        finish "${made_directories[@]}"
    elif new_tree_is_in_place; then
        read_journal finishing
        finish "${dropped_directories[@]}"
    fi
}

new_tree_is_in_place() {
    [[ -f $desk/finishing ]]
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
            if [[ $path != /* ]]; then path=$prefix/$path; fi
            action_on[$path]=$action new_content_of[$path]=$content
        fi
    done <"$desk/$1"
    group_changes
}

# advance FROM TO
advance() {
    attempt "rename the journal in $desk" mv -fT -- "$desk/$1" "$desk/$2"
    flush "$desk"
}

# Lets what was written outlast a power cut, and shows a full disk that NFS kept quiet about.
flush() {
    if (($# > 0)); then attempt "write to the disk of $prefix" sync -- "$@"; fi
}

## The changes in groups, so that one process serves many files

# Sets these from action_on:
#   incoming, outgoing   by directory, the names of the new files and of the old ones, each with a slash after it
#   parents              as its keys, the directories in which anything changes
#   removed_files, made_directories, dropped_directories
group_changes() {
    local path directory
    declare -gA incoming=() outgoing=() parents=()
    removed_files=() made_directories=() dropped_directories=()
    for path in "${!action_on[@]}"; do
        directory=${path%/*}
        directory=${directory:-/}
        parents[$directory]=yes
        case ${action_on[$path]} in
        add) incoming[$directory]+=${path##*/}/ ;;
        replace) incoming[$directory]+=${path##*/}/ outgoing[$directory]+=${path##*/}/ ;;
        remove) outgoing[$directory]+=${path##*/}/ removed_files+=("$path") ;;
        make) made_directories+=("$path") ;;
        drop) dropped_directories+=("$path") ;;
        esac
    done
}

# with_files DIRECTORY NAMES COMMAND...: runs COMMAND with those files as its last arguments.
with_files() {
    local names=$2 files=()
    # No here-string: an older bash writes it to a disk that may be full.
    while [[ -n $names ]]; do
        files+=("$1/${names%%/*}")
        names=${names#*/}
    done
    "${@:3}" "${files[@]}"
}

# flush_parents [PATH...]: and those paths.
flush_parents() {
    local directory existing=()
    for directory in "${!parents[@]}"; do
        if [[ -d $directory/ ]]; then existing+=("$directory/"); fi
    done
    flush "$@" "${existing[@]}"
}

## Forward

# Finds the directories that are missing, and those that are not ours to write in.
plan_directories() {
    local directory
    group_changes
    require_writable "${!parents[@]}"
    for directory in "${!parents[@]}"; do
        if [[ -e $directory/$swap ]]; then
            die "$directory/$swap is left from a run whose journal is not in $prefix; nothing was changed" \
                "Run that install again. Or take what you need from that directory, and remove it."
        fi
        until [[ -d $directory/ ]]; do
            action_on[$directory]='make'
            directory=${directory%/*}
        done
    done
    group_changes
}

prepare() {
    local directory path hidden=() written=()
    for directory in "${!incoming[@]}"; do hidden+=("$directory/$swap/new"); done
    for directory in "${!outgoing[@]}"; do hidden+=("$directory/$swap/old"); done
    if ((${#hidden[@]} == 0)); then return 0; fi

    attempt "make directories in $prefix" mkdir -p -- "${hidden[@]}"
    for directory in "${!outgoing[@]}"; do
        attempt "keep the old files of $directory" with_files "$directory" "${outgoing[$directory]}" link_or_copy "$directory/$swap/old"
    done
    attempt "copy the new files to $prefix" copy_sources '' --no-same-owner
    attempt "copy the originals in $prefix" copy_sources keep-owner --numeric-owner
    for path in "${!source_of[@]}"; do
        if [[ ${new_content_of[$path]} != link:* ]]; then written+=("${path%/*}/$swap/new/${path##*/}"); fi
    done
    flush_parents "${written[@]}" "${hidden[@]}" "${hidden[@]%/*}"
}

# link_or_copy DIRECTORY FILE...: Linux links no file of another user, and some file systems none at all.
link_or_copy() {
    local file copies=()
    if ln -P -t "$1" -- "${@:2}" 2>/dev/null; then return 0; fi
    for file in "${@:2}"; do
        if [[ ! -L $file ]]; then copies+=("$1/${file##*/}"); fi
    done
    rm -rf -- "$1" && mkdir -- "$1" && cp -a -t "$1" -- "${@:2}" && sync -- "$1" "${copies[@]}"
}

# copy_sources KEEP-OWNER TAR-OPTION: tar, unlike cp, fills every directory in one run.
copy_sources() {
    local path sources=() copies=() patterns replacements i renames=()
    for path in "${!source_of[@]}"; do
        if [[ ${keeps_owner[$path]} == "$1" ]]; then
            sources+=("${source_of[$path]}") copies+=("${path%/*}/$swap/new/${path##*/}")
        fi
    done
    if ((${#sources[@]} == 0)); then return 0; fi
    mapfile -t patterns < <(printf '%s\n' "${sources[@]}" | sed 's/[\.*^$[]/\\&/g')
    mapfile -t replacements < <(printf '%s\n' "${copies[@]}" | sed 's/[\&]/\\&/g')
    # A file that tar did not rename would be unpacked over its source.
    ((${#patterns[@]} == ${#sources[@]} && ${#replacements[@]} == ${#sources[@]})) || return
    for i in "${!sources[@]}"; do
        # No path holds a tab. S leaves the targets of links alone.
        renames+=($'--transform=s\t'"^${patterns[i]}\$"$'\t'"${replacements[i]}"$'\tS')
    done
    TAR_OPTIONS='' tar -cPf - --format=posix --no-unquote --hard-dereference "${renames[@]}" -- "${sources[@]}" |
        TAR_OPTIONS='' tar -xPpf - --warning=no-timestamp "$2"
}

swap_files() {
    local directory
    for directory in "${!incoming[@]}"; do
        attempt "put the new files in $directory" with_files "$directory/$swap/new" "${incoming[$directory]}" mv -f -t "$directory/" --
    done
    attempt "remove the old files from $prefix" rm -f -- "${removed_files[@]}"
    flush_parents
}

# finish DIRECTORY...: removes the hidden directories, those directories if they are empty, and the journal.
finish() {
    local directory hidden=()
    for directory in "${!incoming[@]}" "${!outgoing[@]}"; do hidden+=("$directory/$swap"); done
    attempt "remove the hidden directories from $prefix" rm -rf -- "${hidden[@]}"
    remove_empty_directories "$@"
    # The journal must not go before the things that only it knows of.
    flush_parents
    attempt "remove the journal from $desk" rm -f -- "$desk"/{preparing,finishing}
    forget_changes
}

forget_changes() {
    action_on=() new_content_of=() source_of=()
    forget_contents
}

remove_empty_directories() {
    local directory existing=()
    for directory; do
        if is_plain_directory "$directory"; then existing+=("$directory"); fi
    done
    if ((${#existing[@]} > 0)); then attempt "remove the empty directories from $prefix" rmdir_deepest_first "${existing[@]}"; fi
}

rmdir_deepest_first() {
    printf '%s\0' "$@" | sort -rz | xargs -0 rmdir --ignore-fail-on-non-empty --
}

## Back

swap_back() {
    local path old directory swapped=() added=()
    local -A returning=()
    for path in "${!action_on[@]}"; do
        if was_swapped "$path"; then swapped+=("$path"); fi
    done
    forget_contents
    read_contents "${swapped[@]}"
    for path in "${swapped[@]}"; do
        old=${path%/*}/$swap/old/${path##*/}
        if [[ -n ${content_of[$path]-} && ${content_of[$path]} != "${new_content_of[$path]}" ]]; then
            rescue "$old" "$path"
        elif [[ ${action_on[$path]} == add ]]; then
            added+=("$path")
        elif lies_at "$old"; then
            returning[${path%/*}]+=${path##*/}/
        fi
    done
    for directory in "${!returning[@]}"; do
        attempt "put the old files back in $directory" with_files "$directory/$swap/old" "${returning[$directory]}" mv -f -t "$directory/" --
    done
    attempt "remove the new files from $prefix" rm -f -- "${added[@]}"
    flush_parents
}

was_swapped() {
    case ${action_on[$1]} in
    add | replace) ! lies_at "${1%/*}/$swap/new/${1##*/}" ;;
    remove) ! lies_at "$1" ;;
    *) false ;;
    esac
}

# rescue OLD PATH: someone has edited PATH since the run was cut short, so both stay.
rescue() {
    local aside
    if lies_at "$1"; then
        aside=$(free_name "$2.ucxkit-original")
        attempt "keep the old $2" mv -T -- "$1" "$aside"
        say "kept $2, which was edited meanwhile; the one from before is $aside"
    fi
}
