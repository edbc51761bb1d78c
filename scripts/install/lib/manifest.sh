# shellcheck shell=bash
# The record of what is installed, and the manifest that holds it. docs/installing.md
# has the format. Needs locate_destination.
declare -g prefix libdir work content_of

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
    # The libdir of that install, and its manifest unless it has none.
    record_libdir=$libdir record_manifest=
}

# Prints where this build keeps its manifest. That of a package stays out of the package.
manifest_path() {
    if is_package_build && [[ $(kind_of_build) != mend ]]; then
        echo "$work/package-manifest-$(printf %s "$prefix" | sha256 | cut -c-16)"
    else
        printf '%s\n' "$libdir/ucx/manifest"
    fi
}

# Fills the record from the prefix, and surveys what it lists.
read_record() {
    local directories directory file
    forget_record
    mapfile -t directories < <(list_libdirs)
    for directory in "${directories[@]}"; do
        file=$directory/ucx/manifest
        lies_at "$file" || [[ $directory != "$libdir" ]] || file=$(manifest_path)
        if lies_at "$file"; then
            read_manifest "$file"
        else
            adopt_released_install "$directory"
        fi
        if [[ -n $record_kind ]]; then
            record_libdir=$directory
            break
        fi
    done
    survey "${!installed[@]}" "${!original_of[@]}" "${original_of[@]}"
    if [[ -n $record_manifest ]]; then
        survey "$record_manifest"
        installed[$record_manifest]=${content_of[$record_manifest]}
    fi
}

read_manifest() {
    local line number=0 word name content saved path format='' ended=no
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
        elif [[ -z $format || $ended == yes ]] || ! read_entry; then
            die "$1:$number: cannot read '$line'; nothing was changed" "$remedy"
        fi
    done <"$1"
    [[ $ended == yes && -n $record_kind ]] || die "$1 is cut off; nothing was changed" "$remedy"
    record_manifest=$1
}

# Takes the fields of one line from read_manifest.
read_entry() {
    [[ /$name/$saved/ != */../* ]] || return
    path_of_name "$name"
    path=$REPLY
    case $word:${name:+name}:${content:+content}:${saved:+saved} in
    kind:name::) record_kind=$name && has 'ucx metadata mend' "$name" ;;
    file:name:content:) installed[$path]=$content ;;
    folder:name::) directory_is_ours[$path]=yes ;;
    original:name:content:saved)
        path_of_name "$saved"
        original_of[$path]=$REPLY original_content_of[$path]=$content
        ;;
    end:::) ended=yes ;;
    *) false ;;
    esac
}

# A name in the manifest is relative to the prefix, so that the prefix can move.
# A file outside it has its absolute path, less DESTDIR. Both functions set REPLY.
name_of_path() {
    if [[ $1 == "$prefix"/* ]]; then REPLY=${1#"$prefix"/}; else REPLY=${1#"$destdir"}; fi
}

path_of_name() {
    if [[ $1 == /* ]]; then respell "$destdir$1"; else respell "$prefix/$1"; fi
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

respell() {
    local directory=${1%/*} known
    REPLY=$1
    [[ -n $directory ]] || return 0
    if [[ -z ${spelling_of[$directory]-} ]]; then
        for known in "${spelling_of[@]}" "$directory"; do
            [[ ! $known -ef $directory ]] || break
        done
        spelling_of[$directory]=$known
    fi
    REPLY=${spelling_of[$directory]}/${1##*/}
}

## The next manifest

entries=()

# list_entry file PATH CONTENT | folder PATH | original PATH CONTENT SAVED-PATH
list_entry() {
    local entry
    name_of_path "$2"
    entry=$1$'\t'$REPLY${3:+$'\t'$3}
    if (($# > 3)); then
        name_of_path "$4"
        entry+=$'\t'$REPLY
    fi
    entries+=("$entry")
}

# write_manifest FILE KIND. It is sorted and holds no time, so equal installs have equal manifests.
write_manifest() {
    local sorted
    sorted=$(printf '%s\n' "${entries[@]}" | sort) &&
        printf 'ucxkit-manifest\t%s\nkind\t%s\n%s\nend\n' "$manifest_format" "$2" "$sorted" >"$1"
}
