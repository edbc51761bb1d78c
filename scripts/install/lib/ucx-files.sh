# shellcheck shell=bash
# Finds the files of any UCX in the prefix, by their names. Needs locate_destination.
declare -g kit prefix bindir libdir includedir datadir ucx_shared ucx_soname_suffix original_of record_kind READELF
. "$kit/scripts/lib/modules.sh"

# The stems of the third parties' plug-ins that the install leaves in place.
plugins=()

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
# A third party's plug-in stays.
plan_other_modules() {
    local path modules=()
    if [[ $ucx_shared == no ]]; then return 0; fi
    for path in "$libdir"/ucx/* "${!original_of[@]}"; do
        # A UCX with private sonames loads the modules without its suffix too.
        if [[ $path == "$libdir"/ucx/libuc[mstx]_+([^-.])?("$ucx_soname_suffix").* ]]; then modules+=("$path"); fi
    done
    read_contents "${modules[@]}"
    for path in "${modules[@]}"; do
        if [[ -n ${in_use[$path]-} ]]; then
            continue
        elif belongs_aside "$path"; then
            make_room "$path"
            if [[ -n ${content_of[$path]-} ]]; then remove "$path"; fi
        elif [[ -n ${content_of[$path]-} ]] && ! is_ours "$path"; then
            keep_plugin "$(stem_of "$path")"
        fi
    done
}

belongs_aside() {
    if [[ -z ${content_of[$1]-} ]] || is_ours "$1"; then
        has_original "$1"
    elif is_known_module "$1"; then
        true
    else
        [[ $record_kind != ucx ]] && has_ucx_library "$libdir" && came_with_installed_ucx "$1"
    fi
}

# stem_of PATH: lib/ucx/libuct_ib-nixl.so.0 is uct_ib.
stem_of() {
    local name=${1##*/lib}
    echo "${name%%[-.]*}"
}

is_known_module() {
    local known name=${1##*/lib}
    if [[ -z ${module_names[*]-} ]]; then load_modules; fi
    for known in "${module_names[@]}"; do
        if has "${entry[$known.files]}" "${name%%[-.]*}"; then return 0; fi
    done
    return 1
}

# came_with_installed_ucx PATH: the library that loads a module of UCX's names it in a string such as ":ib:cma".
# A renamed one still has its soname.
came_with_installed_ucx() {
    local stem soname
    stem=$(stem_of "$1")
    if LC_ALL=C grep -qszE ":${stem##*_}(:[a-z0-9]+)*\$" /dev/null "$libdir"/{,ucx/}"lib${stem%_*}"?(-*).so* "$bindir/${stem%_*}"; then
        return 0
    fi
    soname=$("$READELF" --dynamic "$1" 2>/dev/null | sed -n 's/.*soname: \[\(.*\)\]/\1/p') || return 1
    is_known_module "/$soname"
}

keep_plugin() {
    if has "${plugins[*]}" "$1"; then return 0; fi
    plugins+=("$1")
    remarks+=("kept the plug-in lib$1 in $libdir/ucx; rebuild it if it was made for another UCX")
}

# Names the files of another UCX that lie beside ours, with the command that removes them.
tell_strays() {
    local files path name strays=()
    mapfile -t files < <(list_ucx_files)
    for path in "${files[@]}"; do
        name=${path##*/lib}
        if [[ -z ${in_use[$path]-} ]] && ! has "${plugins[*]}" "${name%%[-.]*}"; then strays+=("$path"); fi
    done
    if ((${#strays[@]} == 0)); then return 0; fi
    say "warning: these files of another UCX stay behind in $prefix, since no manifest says that we installed them.
Remove that UCX with the tool that installed it, and run 'make install' again. Or, if none of these is wanted:
  rm --$(printf ' \\\n    %q' "${strays[@]}")"
}
