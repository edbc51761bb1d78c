# shellcheck shell=bash
# Fits the files of the delivery to the place where they are installed. The drafts are written
# on the desk. Needs enter_prefix.
declare -g kit desk prefix bindir libdir sysconfdir destdir
. "$kit/scripts/lib/elf.sh"

# What this run installs: for each path, the file that it is copied from.
declare -gA delivery=()

# draft PATH TEXT: installs TEXT at PATH.
draft() {
    local file
    file=$(free_name "$desk/draft")
    attempt "write in $desk" write_text "$file" "$2"
    delivery[$1]=$file
}

write_text() {
    printf '%s\n' "$2" >"$1" && chmod 644 "$1"
}

## Stripping

# The manifest must have the hashes of what is installed, so strip copies beforehand.
strip_binaries() {
    local path source binaries=()
    for path in "${!delivery[@]}"; do
        source=${delivery[$path]}
        if [[ -x $source && ! -L $source ]] && is_elf "$source"; then
            binaries+=("${source#"$stage"/}")
            delivery[$path]=$desk/${binaries[-1]}
        fi
    done
    if ((${#binaries[@]} > 0)); then attempt "strip the binaries" strip_copies "${binaries[@]}"; fi
}

strip_copies() {
    cd "$stage" && cp --parents --preserve=mode,timestamps -t "$desk" -- "$@" &&
        "$STRIP" --strip-unneeded "${@/#/"$desk/"}"
}

## Directories that are links

# leads_to FROM TO: whether the relative path between them holds. It does not if ".." follows a link to elsewhere.
leads_to() {
    [[ $(realpath -m -- "$1/$(relative_path "$1" "$2/")") == "$(realpath -m -- "$2/")" ]]
}

# A program finds its libraries from its real place, by a path that only its link step can set.
refuse_linked_bindir() {
    if [[ $ucx_shared == no || $ucx_system_prefix == yes ]] || leads_to "$bindir" "$libdir"; then return 0; fi
    die "$bindir is really $(realpath -m -- "$bindir"), from where UCX's programs would not find $libdir; nothing was changed" \
        "Configure with --bindir=$(realpath -m -- "$bindir")."
}

# The metadata finds the install from its own place. Where a link defeats that, it gets absolute paths.
pin_metadata() {
    local path directory
    local -A is_astray=()
    for path in "${!delivery[@]}"; do
        [[ $path == */@(pkgconfig/*.pc|cmake/ucx/ucx-targets.cmake|modulefiles/ucx/*) ]] || continue
        directory=${path%/*}
        if [[ -z ${is_astray[$directory]-} ]]; then
            if leads_to "$directory" "$prefix" && leads_to "$directory" "$libdir"; then is_astray[$directory]=no; else is_astray[$directory]=yes; fi
        fi
        if [[ ${is_astray[$directory]} == yes ]]; then
            refuse_odd_path "a directory that is reached through a link," "${directory#"$destdir"}"
            draft "$path" "$(print_pinned "${delivery[$path]}" "${directory#"$destdir"}")"
        fi
    done
}

# print_pinned FILE DIRECTORY
# shellcheck disable=SC2016
print_pinned() {
    local text in_pc='\$\{pcfiledir\}/([^[:space:]]*)' in_modulefile='\$here \{(\.[^}]*)\}'
    text=$(<"$1")
    while [[ $text =~ $in_pc ]]; do
        text=${text/"${BASH_REMATCH[0]}"/"$(realpath -ms -- "$2/${BASH_REMATCH[1]}")"}
    done
    while [[ $text =~ $in_modulefile ]]; do
        text=${text/"${BASH_REMATCH[0]}"/"{$(realpath -ms -- "$2/${BASH_REMATCH[1]}")}"}
    done
    printf '%s\n' "${text/'get_filename_component(here "${here}" REALPATH)'/"set(here \"$2\")"}"
}

## A UCX that was built for another prefix

is_built_for_elsewhere() {
    if [[ $ucx_shared == no ]]; then
        false
    elif [[ $ucx_mode == build ]]; then
        [[ $prefix != "$destdir${ucx_prefix%/}" ]]
    elif [[ $ucx_system_prefix == no ]]; then
        true
    else
        # libucs holds the directory of its modules.
        ! LC_ALL=C grep -qszx '/usr/lib[^ ]*/ucx' /dev/null "$stage$ucx_libdir"/libucs?(-*).so.*
    fi
}

# Prints where UCX looks for a ucx.conf beside its libraries.
path_beside_libraries() {
    local etc=${libdir%/*}/etc
    if [[ -n ${delivery[$etc/ucx.conf]-} ]]; then
        printf '%s\n' "$etc/ucx.conf"
    elif [[ -n ${delivery[$etc/ucx/ucx.conf]-} ]] || printf '%s\n' 1.17 "$ucx_version" | sort --check=quiet --version-sort; then
        printf '%s\n' "$etc/ucx/ucx.conf"
    else
        # Before 1.17, UCX ships no such file, and reads another.
        printf '%s\n' "$etc/ucx.conf"
    fi
}

# Prints where the user expects that file. In /usr, for one, it is not beside the libraries.
settings_path() {
    if [[ ${libdir%/*}/etc == "$sysconfdir" ]]; then path_beside_libraries; else printf '%s\n' "$sysconfdir/ucx/ucx.conf"; fi
}

# UCX also takes modules from the prefix that it was built for, unless that file says otherwise.
hide_other_modules() {
    local path beside way text=$'# Load no module from the prefix that this UCX was built for.\nUCX_MODULE_DIR=/nonexistent'
    path=$(settings_path) beside=$(path_beside_libraries)
    if [[ -z ${delivery[$path]-} ]]; then
        draft "$path" "$text"
    elif ! grep -qx UCX_MODULE_DIR=/nonexistent "${delivery[$path]}"; then
        draft "$path" "$text"$'\n\n'"$(<"${delivery[$path]}")"
    fi
    # Either directory may be reached through a link.
    way=$(realpath -m --relative-to="${beside%/*}" -- "${path%/*}")
    if [[ $way != . ]]; then
        delivery[$beside]=$(free_name "$desk/draft")
        attempt "write in $desk" ln -s "$way/ucx.conf" "${delivery[$beside]}"
    fi
}

# The user's own ucx.conf stays in force, and we do not edit it.
tell_of_unhidden_modules() {
    local path
    path=$(path_beside_libraries)
    if [[ $path -ef $(settings_path) ]]; then path=$(settings_path); fi
    if ! grep -qs '^UCX_MODULE_DIR *=' "$path"; then
        say "warning: this UCX also loads the modules in the prefix that it was built for, until you add UCX_MODULE_DIR=/nonexistent to your $path"
    fi
}
