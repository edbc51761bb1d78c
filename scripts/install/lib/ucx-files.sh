# shellcheck shell=bash
# Finds the files of any UCX in the prefix, by their names. Needs locate_destination.
declare -g prefix bindir libdir includedir datadir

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

# Names the files of another UCX that lie beside ours, with the command that removes them.
tell_strays() {
    local path strays=()
    find_ucx_files "$libdir"
    for path in "${ucx_files[@]}"; do
        [[ -n ${in_use[$path]-} ]] || strays+=("$path")
    done
    ((${#strays[@]})) || return 0
    say "warning: these files of another UCX stay behind in $prefix, since no manifest says that we installed them.
UCX 1.22 and later load any module that they find, so stale ones do harm. Remove that UCX with
the tool that installed it, and run 'make install' again. Or, if none of these is wanted:
  rm --$(printf ' \\\n    %q' "${strays[@]}")"
}
