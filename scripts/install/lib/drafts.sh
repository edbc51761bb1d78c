# shellcheck shell=bash
# Fits staged files to the place where they are installed. Each function changes sources and targets,
# which run in parallel, and writes its drafts on the desk. Needs enter_prefix.
declare -g kit desk prefix bindir libdir destdir sources targets
. "$kit/scripts/lib/elf.sh"

# draft INDEX TEXT: installs TEXT in the place of that source.
draft() {
    attempt "write in $desk" write_text "$desk/draft-$1" "$2"
    sources[$1]=$desk/draft-$1
}

write_text() {
    printf '%s\n' "$2" >"$1" && chmod 644 "$1"
}

## Stripping

# The manifest must have the hashes of what is installed, so strip copies beforehand.
strip_sources() {
    local i binaries=()
    for i in "${!sources[@]}"; do
        if [[ -L ${sources[i]} || ! -x ${sources[i]} ]] || ! is_elf "${sources[i]}"; then continue; fi
        binaries+=("${sources[i]#"$stage"/}")
        sources[i]=$desk/${binaries[-1]}
    done
    ((${#binaries[@]} == 0)) || attempt "strip the binaries" strip_copies "${binaries[@]}"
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
    if [[ $ucx_shared == no || $ucx_system_prefix == yes ]] || leads_to "$bindir" "$libdir"; then return; fi
    die "$bindir is really $(realpath -m -- "$bindir"), from where UCX's programs would not find $libdir; nothing was changed" \
        "Configure with --bindir=$(realpath -m -- "$bindir")."
}

# The metadata finds the install from its own place. Where a link defeats that, it gets absolute paths.
pin_metadata() {
    local i directory
    local -A is_astray=()
    for i in "${!targets[@]}"; do
        [[ ${targets[i]} == */@(pkgconfig/*.pc|cmake/ucx/ucx-targets.cmake|modulefiles/ucx/*) ]] || continue
        directory=${targets[i]%/*}
        if [[ -z ${is_astray[$directory]-} ]]; then
            if leads_to "$directory" "$prefix" && leads_to "$directory" "$libdir"; then is_astray[$directory]=no; else is_astray[$directory]=yes; fi
        fi
        if [[ ${is_astray[$directory]} == yes ]]; then
            refuse_odd_path "a directory that is reached through a link," "${directory#"$destdir"}"
            draft "$i" "$(print_pinned "${sources[i]}" "${directory#"$destdir"}")"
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
    [[ $ucx_shared == yes && $ucx_system_prefix == no ]] && [[ $ucx_mode == installed || $prefix != "$destdir${ucx_prefix%/}" ]]
}

# UCX also takes modules from the prefix that it was built for, unless the ucx.conf beside its libraries says otherwise.
hide_other_modules() {
    local i text=$'# Load no module from the prefix that this UCX was built for.\nUCX_MODULE_DIR=/nonexistent'
    for i in "${!targets[@]}"; do
        if [[ ${targets[i]} == "${libdir%/*}"/etc/?(ucx/)ucx.conf ]]; then
            grep -qx UCX_MODULE_DIR=/nonexistent "${sources[i]}" || draft "$i" "$text"$'\n\n'"$(<"${sources[i]}")"
            return
        fi
    done
    # Before 1.17, UCX ships no such file, and reads another.
    if printf '%s\n' 1.17 "$ucx_version" | sort --check=quiet --version-sort; then
        targets+=("${libdir%/*}/etc/ucx/ucx.conf")
    else
        targets+=("${libdir%/*}/etc/ucx.conf")
    fi
    draft $((${#targets[@]} - 1)) "$text"
}

# The user's own ucx.conf stays in force, and we do not edit it.
tell_of_unhidden_modules() {
    local file
    for file in "${targets[@]}"; do
        if [[ $file == "${libdir%/*}"/etc/?(ucx/)ucx.conf ]] && ! grep -qs '^UCX_MODULE_DIR *=' "$file"; then
            say "warning: this UCX also loads the modules in the prefix that it was built for, until you add UCX_MODULE_DIR=/nonexistent to your $file"
        fi
    done
}
