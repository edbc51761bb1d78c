# shellcheck shell=bash
# The record of what is installed, and the manifest that holds it. Needs locate_destination.
#
# Format 1 is text, with a tab between fields. A PATH is relative to the prefix, or absolute if it lies outside.
# CONTENT is a SHA-256, or "link:" and the link's target.
#   ucxkit-manifest 1            the first line
#   kind KIND                    ucx (all of it), metadata (for a UCX elsewhere) or mend (an overlay in this prefix)
#   file PATH CONTENT            an installed file or link
#   folder PATH                  a directory that an install made
#   original PATH CONTENT SAVED  what lay at PATH before, and where it is saved
#   end                          the last line; a manifest without it is refused
declare -g prefix libdir destdir work content_of

manifest_format=1

# The record of the install that is in the prefix now. All is by path.
forget_record() {
    # Empty if nothing is known; otherwise as kind_of_build prints it.
    record_kind=
    # The content of each file when it was installed.
    declare -gA installed=()
    # Where the file that it replaced is saved, and that file's content.
    declare -gA original_of=() original_content_of=()
    declare -gA directory_is_ours=()
    # The manifest that all this was read from.
    record_manifest=
}

# Prints where this build keeps its manifest. That of a package stays out of the package.
manifest_path() {
    if is_package_build && [[ $(kind_of_build) != overlay ]]; then
        echo "$work/package-manifest-$(printf %s "$prefix" | sha256 | cut -c-16)"
    else
        printf '%s\n' "$libdir/ucx/manifest"
    fi
}

# Fills the record from the prefix, and reads the contents of what it lists.
read_record() {
    local directories directory file
    forget_record
    mapfile -t directories < <(list_libdirs)
    for directory in "${directories[@]}"; do
        file=$directory/ucx/manifest
        if [[ $directory == "$libdir" ]] && ! lies_at "$file"; then file=$(manifest_path); fi
        if lies_at "$file"; then
            read_manifest "$file"
            read_contents "$file" "${!installed[@]}" "${!original_of[@]}" "${original_of[@]}"
            installed[$file]=${content_of[$file]}
            return 0
        fi
    done
}

read_manifest() {
    local parsed word path content saved
    parsed=$(parse_manifest "$1")
    while IFS=$'\t' read -r word path content saved; do
        case $word in
        kind) record_kind=${path/mend/overlay} ;;
        file) installed[$path]=$content ;;
        folder) directory_is_ours[$path]=yes ;;
        original) original_of[$path]=$saved original_content_of[$path]=$content ;;
        esac
    done <<<"$parsed"
    record_manifest=$1
}

# parse_manifest FILE: checks it, and prints its entries with a whole path in place of each name.
parse_manifest() {
    local line number=0 word name content saved format='' has_kind=no ended=no
    local remedy="Restore it from a backup. Or remove it: an install then saves the files that are in its way."
    [[ -f $1 && -r $1 ]] || die "$1 is not a file that can be read; nothing was changed" "Make it readable, or use sudo."
    while IFS= read -r line || [[ -n $line ]]; do
        ((++number))
        line=${line#$'\xef\xbb\xbf'}
        IFS=$'\t' read -r word name content saved <<<"${line%$'\r'}"
        if [[ -z ${word// /} ]]; then
            continue
        elif [[ -z $format && $word == ucxkit-manifest ]]; then
            format=$name
            [[ $format == "$manifest_format" ]] ||
                die "$1 has format $format, and this ucxkit reads format $manifest_format; nothing was changed" "Use a newer ucxkit."
        elif [[ -z $format || $ended == yes ]] || ! is_entry "$word" "$name" "$content" "$saved"; then
            die "$1:$number: cannot read '$line'; nothing was changed" "$remedy"
        elif [[ $word == end ]]; then
            ended=yes
        elif [[ $word == kind ]]; then
            has_kind=yes
            printf 'kind\t%s\n' "$name"
        else
            print_entry "$word" "$name" "$content" "$saved"
        fi
    done <"$1"
    [[ $ended == yes && $has_kind == yes ]] || die "$1 is cut off; nothing was changed" "$remedy"
}

# is_entry WORD NAME CONTENT SAVED
is_entry() {
    if [[ /$2/$4/ == */../* ]]; then return 1; fi
    case $1:${2:+name}:${3:+content}:${4:+saved} in
    kind:name::) has 'ucx metadata mend' "$2" ;;
    file:name:content: | folder:name:: | original:name:content:saved | end:::) true ;;
    *) false ;;
    esac
}

# print_entry WORD NAME CONTENT SAVED
print_entry() {
    printf '%s\t' "$1"
    print_path "$2"
    printf '\t%s\t' "$3"
    if [[ -n $4 ]]; then print_path "$4"; fi
    echo
}

# Through a link such as lib64 -> lib, one file has two names. Were the record to use
# another than this build, an upgrade would remove as stale what it has just installed.
declare -gA spelling_of=()

# prefer_spellings PATH...
prefer_spellings() {
    local path
    for path; do
        while path=${path%/*} && [[ -n $path && -z ${spelling_of[$path]-} ]]; do
            spelling_of[$path]=$path
        done
    done
}

# print_path NAME: a name in the manifest is relative to the prefix, so that the prefix can move.
# A file outside it has its absolute path, less DESTDIR.
print_path() {
    local path=$prefix/$1 directory known
    if [[ $1 == /* ]]; then path=$destdir$1; fi
    directory=${path%/*}
    if [[ -n $directory && -z ${spelling_of[$directory]-} ]]; then
        for known in "${spelling_of[@]}" "$directory"; do
            if [[ $known -ef $directory ]]; then break; fi
        done
        spelling_of[$directory]=$known
    fi
    printf %s "${directory:+${spelling_of[$directory]}}/${path##*/}"
}

## The next manifest

# Its lines.
entries=()

# list_entry file PATH CONTENT | folder PATH | original PATH CONTENT SAVED-PATH
list_entry() {
    local field entry=$1
    for field in "${@:2}"; do
        field=${field#"$prefix"/}
        entry+=$'\t'${field#"$destdir"}
    done
    entries+=("$entry")
}

# write_manifest FILE KIND: the format's word for an overlay is "mend".
# It is sorted and holds no time, so equal installs have equal manifests.
write_manifest() {
    local sorted
    sorted=$(printf '%s\n' "${entries[@]}" | sort) &&
        printf 'ucxkit-manifest\t%s\nkind\t%s\n%s\nend\n' "$manifest_format" "${2/overlay/mend}" "$sorted" >"$1"
}
