# shellcheck shell=bash
# Keeps what UCX's configure wrote, for another build folder with the same inputs. It goes
# with ccache, without which the seconds that it saves would not matter.
# An entry is an archive of _ucx/obj and configure.log, with /@work@ in the place of the build's folder.
declare -g ucx_work ucx_ccache enable_packaging

# cache_entry_for REQUEST: prints the file for it, or nothing if this build uses no cache.
cache_entry_for() {
    local folder
    folder=$(cache_folder)/configured-1
    [[ -n $ucx_ccache && -z ${CCACHE_DISABLE-} && $enable_packaging != yes ]] || return 0
    mkdir -p "$folder" 2>/dev/null && [[ -w $folder ]] || return 0
    echo "$folder/$(sha256 <<<"${1//"$ucx_work"//@work@}").tar.gz"
}

# replace_in FOLDER OLD NEW: of all that is special to sed, a build's path can hold only . and ^.
replace_in() {
    grep -rlZF -e "$2" "$1" | xargs -0 -r sed -i "s:${2//./\\.}:$3:g"
}

# save_results ENTRY START: START is a file that was written just before configure ran.
save_results() {
    local copy=$ucx_work/to-cache most_entries=20
    # What it wrote in the source, or as a link to this folder, would be missing in another.
    [[ -f $ucx_work/obj/system && -z $(find "$ucx_work"/{src,obj} -path "$ucx_work/src*" -newer "$2" -print -o -lname '/*' -print) ]] || return 0
    rm -rf "$copy"
    mkdir "$copy"
    cp -a "$ucx_work"/{obj,configure.log} "$copy"
    # Autoconf breaks long values into lines, in the middle of a path too.
    sed -zi 's/"\\\n"//g' "$copy/obj/config.status"
    replace_in "$copy" "$ucx_work" /@work@
    if tar -C "$copy" -czf - obj configure.log >"$1.$$"; then mv "$1.$$" "$1"; else rm -f "$1.$$"; fi
    rm -rf "$copy"
    (cd "${1%/*}" && find . -type f -printf '%T@ %f\n' | sort -rn | awk -v most=$most_entries 'NR > most { print $2 }' | xargs -r rm -f)
}

# restore_results ENTRY: fails if there is none, or if it is damaged or out of date.
restore_results() {
    [[ -f $1 ]] || return
    rm -rf "$ucx_work/obj"
    tar -C "$ucx_work" --no-same-owner --no-same-permissions -xzf - <"$1" 2>/dev/null || return
    replace_in "$ucx_work/obj" /@work@ "$ucx_work" || return
    system_is_as_recorded "$ucx_work/obj" || return
    # With one time for all, and that after the source's, make remakes none of them.
    touch "$ucx_work/obj" && find "$ucx_work/obj" -exec touch -h -r "$ucx_work/obj" {} +
}
