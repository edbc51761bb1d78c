# shellcheck shell=bash
# The site's directory of modulefiles, which many installs share. Each has a link there, because
# a modulefile finds UCX from its own place, and all have the same .modulerc. Needs read_record.
declare -g kit desk datadir destdir content_of installed original_of original_content_of
. "$kit/scripts/lib/settings.sh"

add_site_modulefiles() {
    local file=$datadir/modulefiles/$ucx_modulefile link=$destdir$ucx_site_modulefiles/$ucx_modulefile
    [[ -n $ucx_site_modulefiles && $(realpath -m -- "${link%/*}") != "$(realpath -m -- "${file%/*}")" ]] || return 0
    if [[ -L $link && $(readlink -- "$link") != "${file#"$destdir"}" ]]; then
        say "$link will lead to this install, and no longer to $(readlink -- "$link")"
    fi
    attempt "write in $desk" ln -s -- "${file#"$destdir"}" "$desk/modulefile"
    sources+=("$desk/modulefile") targets+=("$link")
    add_default "${link%/*}/.modulerc"
}

# add_default PATH: unless the site has a file of its own there.
add_default() {
    local text
    text=$(<"$kit/config/downstream/modulerc")
    if lies_at "$1"; then
        survey "$1"
        is_ours "$1" || [[ -f $1 && $(<"$1") == "$text" ]] || return 0
        installed[$1]=${content_of[$1]}
    fi
    targets+=("$1")
    draft $((${#targets[@]} - 1)) "$text"
}

# Whether the saved original of PATH is the link of another install.
replaced_site_link() {
    [[ ${original_content_of[$1]-} == link:*/modulefiles/ucx/* ]]
}

# Whether that install is gone.
replaced_dead_site_link() {
    local target
    replaced_site_link "$1" || return
    target=$(readlink -- "${original_of[$1]}")
    if [[ $target == /* ]]; then [[ ! -e $target && ! -e $destdir$target ]]; else [[ ! -e ${1%/*}/$target ]]; fi
}

# is_still_shared MODULERC: it goes with the last link. This comes after the other removals are planned.
is_still_shared() {
    local link
    for link in "${1%/*}"/*; do
        if [[ ${action_on[$link]-} != remove && $(readlink -- "$link") == */modulefiles/ucx/* ]]; then return; fi
    done
    return 1
}
