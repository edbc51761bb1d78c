# shellcheck shell=bash
# Learns what lies at many paths, with the same few processes for any number of them.
declare -g prefix

# By path: a file's SHA-256, "link:TARGET", "directory", "special" or "unreadable"; and its permissions.
# A path that does not exist has no entry.
declare -gA content_of=() mode_of=()

forget_contents() {
    content_of=() mode_of=()
}

# read_contents PATH...: every PATH is absolute. One that is known is not read again.
read_contents() {
    local path missing=() present=() facts i link files=()
    for path; do
        if ! lies_at "$path"; then
            missing+=("$path")
        elif [[ -z ${content_of[$path]-} ]]; then
            present+=("$path")
        fi
    done
    confirm_missing "${missing[@]}"
    if ((${#present[@]} == 0)); then return 0; fi

    mapfile -d '' facts < <(find "${present[@]}" -maxdepth 0 -printf '%y\0%m\0%l\0')
    ((${#facts[@]} == 3 * ${#present[@]})) || die "cannot examine the files in $prefix" "See the message above."
    for i in "${!present[@]}"; do
        path=${present[i]}
        mode_of[$path]=${facts[3 * i + 1]}
        case ${facts[3 * i]} in
        f) if [[ -r $path ]]; then files+=("$path"); else content_of[$path]=unreadable; fi ;;
        l)
            printf -v link link:%q "${facts[3 * i + 2]}"
            content_of[$path]=$link
            ;;
        d) content_of[$path]=directory ;;
        *) content_of[$path]=special ;;
        esac
    done
    hash_files "${files[@]}"
}

# confirm_missing PATH...: in a directory that we may not enter, a file only seems to be missing.
confirm_missing() {
    local above directory
    if (($# == 0)); then return 0; fi
    mapfile -t above < <(nearest_existing "$@")
    for directory in "${above[@]}"; do
        if [[ -d $directory && ! -x $directory ]]; then
            die "cannot look into $directory; nothing was changed" "Make it readable, or use sudo."
        fi
    done
}

hash_files() {
    local path lines line i=0
    if (($# == 0)); then return 0; fi
    mapfile -t lines < <(sha256sum -- "$@")
    ((${#lines[@]} == $#)) || die "cannot read the files in $prefix" "See the message above."
    for path; do
        # sha256sum marks a name that it has escaped with a backslash.
        line=${lines[i++]#\\}
        content_of[$path]=${line%% *}
    done
}
