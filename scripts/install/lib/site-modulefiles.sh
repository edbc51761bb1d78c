# shellcheck shell=bash
# The site's directory of modulefiles, which many installs share. Each has a link there, because
# a modulefile finds UCX from its own place, and all have the same .modulerc. Needs read_record.
declare -g kit desk datadir destdir content_of
declare -gA delivery installed original_of original_content_of
. "$kit/scripts/lib/settings.sh"

add_site_modulefiles() {
    local file=$datadir/modulefiles/$ucx_modulefile link=$destdir$ucx_site_modulefiles/$ucx_modulefile
    if [[ -z $ucx_site_modulefiles || $(realpath -m -- "${link%/*}") == "$(realpath -m -- "${file%/*}")" ]]; then return 0; fi
    if [[ -L $link && $(readlink -- "$link") != "${file#"$destdir"}" ]]; then
        say "$link will lead to this install, and no longer to $(readlink -- "$link")"
    fi
    attempt "write in $desk" ln -s -- "${file#"$destdir"}" "$desk/modulefile"
    delivery[$link]=$desk/modulefile
    add_modulerc "${link%/*}/.modulerc"
}

# add_modulerc PATH: unless the site has a file of its own there.
add_modulerc() {
    local text
    text=$(<"$kit/config/downstream/modulerc")
    read_contents "$1"
    # Another install has put it there.
    if [[ -f $1 && $(<"$1") == "$text" ]]; then installed[$1]=${content_of[$1]}; fi
    if is_ours "$1" || ! lies_at "$1"; then draft "$1" "$text"; fi
}

# Strikes from the record what the plan must not treat as it does other files: a saved link that
# is of no more use, and a .modulerc that others still need. Comes before the plan.
disown_site_files() {
    local path
    for path in "${!original_of[@]}"; do
        if has_useless_saved_link "$path"; then
            remove "${original_of[$path]}"
            unset 'original_of[$path]'
        fi
    done
    for path in "${!installed[@]}"; do
        if [[ $path == */.modulerc && -z ${delivery[$path]-} ]] && keeps_a_link "${path%/*}"; then
            unset 'installed[$path]'
        fi
    done
}

# Whether PATH has replaced the link of another install, which will never get its name back.
has_useless_saved_link() {
    local target
    [[ ${original_content_of[$1]} == link:*/modulefiles/ucx/* ]] || return 1
    has_original "$1" || return 1
    # A third has taken the name. Set aside under another, the link would be one more module, which nothing removes.
    if lies_at "$1" && ! is_ours "$1" && ! is_same_as_original "$1"; then return 0; fi
    if [[ -n ${delivery[$1]-} ]]; then return 1; fi
    # Ours goes now, and that install is gone already.
    target=$(readlink -- "${original_of[$1]}")
    if [[ $target == /* ]]; then [[ ! -e $target && ! -e $destdir$target ]]; else [[ ! -e ${1%/*}/$target ]]; fi
}

# keeps_a_link DIRECTORY: whether some install has a link there after this run.
keeps_a_link() {
    local link
    for link in "$1"/*; do
        [[ $(readlink -- "$link") == */modulefiles/ucx/* ]] || continue
        if [[ -n ${delivery[$link]-} ]] || has_original "$link" || ! is_ours "$link"; then return 0; fi
    done
    return 1
}
