# shellcheck shell=bash
# Learns what lies at many paths, with two processes in all.
declare -g prefix

# By path: a file's SHA-256, "link:TARGET", "directory", "special" or "unreadable".
# A path that does not exist has no entry.
declare -gA content_of=()
# By path: the permissions, and the time of the last edit in nanoseconds.
declare -gA mode_of=() time_of=()

forget_survey() {
    content_of=() mode_of=() time_of=()
}

# survey PATH...: every PATH is absolute. One that is known is not read again.
survey() {
    local path present=() facts i time files=()
    for path; do
        if ! lies_at "$path"; then
            confirm_missing "$path"
        elif [[ -z ${content_of[$path]-} ]]; then
            present+=("$path")
        fi
    done
    ((${#present[@]})) || return 0

    mapfile -d '' facts < <(find "${present[@]}" -maxdepth 0 -printf '%y\0%m\0%T@\0%l\0')
    ((${#facts[@]} == 4 * ${#present[@]})) || die "cannot examine the files in $prefix" "See the message above."
    for i in "${!present[@]}"; do
        path=${present[i]} time=${facts[4 * i + 2]}
        mode_of[$path]=${facts[4 * i + 1]}
        # find prints ten decimals.
        time_of[$path]=$((${time%.*} * 1000000000 + 10#${time#*.} / 10))
        case ${facts[4 * i]} in
        f)
            content_of[$path]=unreadable
            [[ ! -r $path ]] || files+=("$path")
            ;;
        l)
            printf -v REPLY link:%q "${facts[4 * i + 3]}"
            content_of[$path]=$REPLY
            ;;
        d) content_of[$path]=directory ;;
        *) content_of[$path]=special ;;
        esac
    done
    hash_files "${files[@]}"
}

# In a directory that we may not enter, a file only seems to be missing.
confirm_missing() {
    nearest_existing "$1"
    if [[ -d $REPLY && ! -x $REPLY ]]; then
        die "cannot look into $REPLY; nothing was changed" "Make it readable, or use sudo."
    fi
}

hash_files() {
    local path lines line i=0
    (($#)) || return 0
    mapfile -t lines < <(sha256sum -- "$@")
    ((${#lines[@]} == $#)) || die "cannot read the files in $prefix" "See the message above."
    for path; do
        # sha256sum marks a name that it has escaped with a backslash.
        line=${lines[i++]#\\}
        content_of[$path]=${line%% *}
    done
}
