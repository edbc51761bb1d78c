# shellcheck shell=bash
# Finds the files of any UCX in the prefix, by their names. Needs locate_destination.
declare -g kit prefix bindir libdir includedir datadir targets original_of record_kind
. "$kit/scripts/lib/modules.sh"

# find_ucx_files LIBDIR: sets ucx_files.
find_ucx_files() {
    local path places=()
    for path in "$bindir"/{ucx_*,ucs_stats_parser,io_demo} "$1"/lib{uc[mspt],jucx}{.so*,.a,.la,[-_]*} "$1"/ucx/libuc* \
        "$1"/pkgconfig/ucx{,-*}.pc "$1"/cmake/ucx "$includedir"/uc[mspt] "$datadir/ucx"; do
        if lies_at "$path"; then places+=("$path"); fi
    done
    ucx_files=()
    ((${#places[@]} == 0)) || mapfile -d '' ucx_files < <(find "${places[@]}" ! -type d ! -name '*[[:cntrl:]]*' -print0 | sort -z)
}

# has_ucx_library LIBDIR
has_ucx_library() {
    local libraries=("$1"/libucp{.so*,.[a],-*})
    ((${#libraries[@]}))
}

# Sets aside the modules that our libraries would load and that were not built with them. UCX 1.22 crashes on those.
# A third party's plug-in stays, unless it came with the UCX that we replace.
plan_other_modules() {
    local path library modules=() pattern
    for library in "${targets[@]}" ''; do
        [[ $library != "$libdir"/libucs?(-*).so* ]] || break
    done
    [[ -n $library ]] || return 0
    # A UCX with a soname suffix loads only modules with that suffix.
    pattern=${library##*/libucs}
    pattern="libuc[mstx]_+([^-.])${pattern%%.*}.*"
    for path in "$libdir"/ucx/* "${!original_of[@]}"; do
        # shellcheck disable=SC2053
        [[ $path != "$libdir"/ucx/$pattern ]] || modules+=("$path")
    done
    survey "${modules[@]}"
    for path in "${modules[@]}"; do
        if [[ -z ${in_use[$path]-} ]] && belongs_aside "$path"; then
            make_room "$path"
            [[ -z ${content_of[$path]-} ]] || remove "$path"
        fi
    done
}

belongs_aside() {
    local name=${1##*/lib} known
    if [[ -z ${content_of[$1]-} ]] || is_ours "$1"; then
        has_original "$1"
        return
    fi
    if [[ $record_kind != ucx ]] && has_ucx_library "$libdir"; then return; fi
    load_modules
    for known in "${module_names[@]}"; do
        if has "${entry[$known.files]}" "${name%%[-.]*}"; then return; fi
    done
    return 1
}

# Names the files of another UCX that lie beside ours, with the command that removes them.
tell_strays() {
    local path strays=()
    find_ucx_files "$libdir"
    for path in "${ucx_files[@]}"; do
        [[ -n ${in_use[$path]-} ]] || strays+=("$path")
    done
    ((${#strays[@]})) || return 0
    say "warning: these files of another UCX stay behind in $prefix, since no manifest says that we installed them.
Remove that UCX with the tool that installed it, and run 'make install' again. Or, if none of these is wanted:
  rm --$(printf ' \\\n    %q' "${strays[@]}")"
}
