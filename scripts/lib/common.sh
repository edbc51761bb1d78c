# shellcheck shell=bash
# Helpers for every script. Sets $kit, the root of ucxkit's source.

set -euo pipefail
shopt -s nullglob extglob
export LC_ALL=C
unset CDPATH
kit=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd)

# The tools that we run change folders, and would each take a relative path for another.
[[ ${HOME:-/} == /* ]] || HOME=$PWD/$HOME
[[ ${TMPDIR:-/} == /* ]] || TMPDIR=$PWD/$TMPDIR
[[ ${XDG_CACHE_HOME:-/} == /* ]] || XDG_CACHE_HOME=$PWD/$XDG_CACHE_HOME

# die CAUSE [REMEDY]
die() {
    printf 'ucxkit: error: %s\n' "$1" >&2
    (($# < 2)) || printf '%s\n' "$2" >&2
    exit 1
}

say() {
    printf 'ucxkit: %s\n' "$*" >&2
}

have() {
    command -v "$1" >/dev/null
}

# need PROGRAM APT-PACKAGE DNF-PACKAGE
need() {
    have "$1" || die "$1 is missing" "Install it (apt: $2, dnf: $3)."
}

# has LIST WORD
has() {
    [[ " $1 " == *" $2 "* ]]
}

# The shell leaves the ~ in --option=~/ucx alone, and some shells that in NAME=~/ucx.
expand_tilde() {
    if [[ $1/ == \~/* ]]; then printf '%s\n' "$HOME${1#\~}"; else printf '%s\n' "$1"; fi
}

# refuse_control_characters WHAT PATH
refuse_control_characters() {
    [[ $2 != *[[:cntrl:]]* ]] || die "$1 holds a line break, a tab or the like: $(printf %q "$2")" "Choose a path without it."
}

sha256() {
    sha256sum | cut -d' ' -f1
}

# Prints apt or dnf, or nothing.
package_manager() {
    if [[ -n ${UCXKIT_PACKAGE_MANAGER-} ]]; then
        echo "$UCXKIT_PACKAGE_MANAGER"
    elif [[ -f /etc/debian_version ]] && have apt-get; then
        echo apt
    elif have dnf; then
        echo dnf
    fi
}

run_dnf() {
    local options
    read -ra options <<<"${UCXKIT_DNF_OPTIONS-}"
    dnf "${options[@]}" "$@"
}

# Reads what configure settled. Sets $work and $stage.
load_settings() {
    [[ -f _ucx/settings.sh ]] ||
        die "configure has not finished in this folder" "Run it again, and mend what it reports."
    . _ucx/settings.sh
    work=$ucx_builddir/_ucx
    stage=$work/stage
}

# pack FOLDER MEMBER...: writes a .tar.gz that depends only on the files' contents.
pack() {
    tar -C "$1" --sort=name --owner=0 --group=0 --numeric-owner --mode=go=rX,u+w \
        --mtime="@${SOURCE_DATE_EPOCH:-946684800}" --format=gnu -cf - "${@:2}" | gzip -n
}

# fill TEMPLATE NAME=VALUE...: prints TEMPLATE with each @NAME@ replaced.
fill() {
    local text pair
    text=$(<"$1")
    for pair in "${@:2}"; do
        text=${text//"@${pair%%=*}@"/"${pair#*=}"}
    done
    printf '%s\n' "$text"
}

# module_file NAME: prints the stem of a module's files, as in libuct_ib_mlx5.
module_file() {
    case $1 in
    fuse) echo libucs_fuse ;;
    ucm-*) echo "lib${1//-/_}" ;;
    perftest-*) echo "libucx_${1//-/_}" ;;
    *) echo "libuct_${1//-/_}" ;;
    esac
}
