# shellcheck shell=bash
# Finds the files of any UCX in the prefix, by their names. Needs locate_destination.
declare -g kit prefix bindir libdir includedir datadir ucx_shared ucx_soname_suffix original_of record_kind
. "$kit/scripts/lib/modules.sh"

# Prints those in our directories.
list_ucx_files() {
    local path places=()
    for path in "$bindir"/{ucx_*,ucs_stats_parser,io_demo} "$libdir"/lib{uc[mspt],jucx}{.so*,.a,.la,[-_]*} "$libdir"/ucx/libuc* \
        "$libdir"/pkgconfig/ucx{,-*}.pc "$libdir"/cmake/ucx "$includedir"/uc[mspt] "$datadir/ucx"; do
        if lies_at "$path"; then places+=("$path"); fi
    done
    if ((${#places[@]} > 0)); then find "${places[@]}" ! -type d ! -name '*[[:cntrl:]]*' | sort; fi
}

# has_ucx_library LIBDIR
has_ucx_library() {
    local libraries=("$1"/libucp{.so*,.[a],-*})
    ((${#libraries[@]}))
}

# Sets aside the modules that our libraries would load and that were not built with them. UCX 1.22 crashes on those.
# A third party's plug-in stays, unless it came with the UCX that we replace.
plan_other_modules() {
    local path modules=()
    if [[ $ucx_shared == no ]]; then return 0; fi
    for path in "$libdir"/ucx/* "${!original_of[@]}"; do
        # A UCX with private sonames loads the modules without its suffix too.
        if [[ $path == "$libdir"/ucx/libuc[mstx]_+([^-.])?("$ucx_soname_suffix").* ]]; then modules+=("$path"); fi
    done
    read_contents "${modules[@]}"
    for path in "${modules[@]}"; do
        if [[ -z ${in_use[$path]-} ]] && belongs_aside "$path"; then
            make_room "$path"
            if [[ -n ${content_of[$path]-} ]]; then remove "$path"; fi
        fi
    done
}

belongs_aside() {
    if [[ -z ${content_of[$1]-} ]] || is_ours "$1"; then
        has_original "$1"
    elif [[ $record_kind != ucx ]] && has_ucx_library "$libdir"; then
        true
    else
        is_known_module "$1"
    fi
}

is_known_module() {
    local name=${1##*/lib} known
    load_modules
    for known in "${module_names[@]}"; do
        if has "${entry[$known.files]}" "${name%%[-.]*}"; then return 0; fi
    done
    return 1
}

# Names the files of another UCX that lie beside ours, with the command that removes them.
tell_strays() {
    local files path strays=()
    mapfile -t files < <(list_ucx_files)
    for path in "${files[@]}"; do
        if [[ -z ${in_use[$path]-} ]]; then strays+=("$path"); fi
    done
    if ((${#strays[@]} == 0)); then return 0; fi
    say "warning: these files of another UCX stay behind in $prefix, since no manifest says that we installed them.
Remove that UCX with the tool that installed it, and run 'make install' again. Or, if none of these is wanted:
  rm --$(printf ' \\\n    %q' "${strays[@]}")"
}
