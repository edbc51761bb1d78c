# shellcheck shell=bash
# Helpers for every script.
declare -g kit

# die CAUSE [REMEDY]
die() {
    printf 'ucxkit: error: %s\n' "$(hide_secrets "$1")" >&2
    if (($# > 1)); then printf '%s\n' "$2" >&2; fi
    exit 1
}

say() {
    printf 'ucxkit: %s\n' "$*" >&2
}

# public_url URL: prints it with only its host and its file's name. Any other part may hold a password or a token.
public_url() {
    local scheme=${1%%://*} rest=${1#*://} host
    host=${rest%%/*}
    rest=${rest#"$host"} host=${host##*@}
    rest=${rest%%[?#;]*} host=${host%%[:?#;]*}
    if [[ ${scheme,,} == file ]]; then echo "$scheme://$host$rest"; else echo "$scheme://$host/.../${rest##*/}"; fi
}

# Prints the regular expression for the start of a URL.
scheme_pattern() {
    echo '[A-Za-z0-9+.-]+://'
}

# refuse_url_without_scheme SOURCE: it may hold a password or a token, so the error does not repeat it.
refuse_url_without_scheme() {
    if [[ $1 == *[@?]* && ! -e $(expand_tilde "$1") ]]; then
        die "--with-ucx-source names no file, and has no scheme" "Correct the path, or start the URL with https://."
    fi
}

# hide_secrets TEXT: prints it with each URL in its public form.
hide_secrets() {
    local rest=$1 url
    while [[ $rest =~ $(scheme_pattern)[^[:space:]]* ]]; do
        url=${BASH_REMATCH[0]}
        printf '%s%s' "${rest%%"$url"*}" "$(public_url "$url")"
        rest=${rest#*"$url"}
    done
    printf '%s\n' "$rest"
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
    if [[ $2 == *[[:cntrl:]]* ]]; then die "$1 holds a line break, a tab or the like: $(printf %q "$2")" "Choose a path without it."; fi
}

# refuse_odd_path WHAT PATH
refuse_odd_path() {
    if [[ $2 == *[[:space:]\"\#\$\&\'\(\)\*,:\;\<\>\?\[\\\]\`\{\|\}%=]* ]]; then
        die "Libtool and make cannot handle $1 '$2'" "Choose a path with no white space, quote or shell punctuation."
    fi
}

# refuse_inside WORK WHAT PATH
refuse_inside() {
    if [[ $(realpath -m -- "$3")/ == "$1"/* ]]; then
        die "$2 '$3' lies in this build's own directory, $1, which is emptied" "Choose a directory outside it."
    fi
}

# relative_path FROM TO
relative_path() {
    realpath -ms --relative-to="$1" "$2"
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

# pack DIRECTORY MEMBER...: writes a .tar.gz that depends only on the files' contents.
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

# read_table TABLE COLUMN...: prints those columns of config/TABLE.table.
read_table() {
    awk -v wanted="${*:2}" '
        /^#/ || !NF { next }
        !columns { columns = NF; for (i = 1; i <= NF; i++) column[$i] = i; count = split(wanted, names); next }
        NF != columns { printf "%s:%d: expected %d columns\n", FILENAME, FNR, columns >"/dev/stderr"; exit 1 }
        { for (i = 1; i <= count; i++) printf "%s%s", $column[names[i]], i < count ? " " : "\n" }
    ' "$kit/config/$1.table"
}

# symbols_of READELF FILE...: prints the name of each symbol that they define or use.
symbols_of() {
    "$1" --wide --syms "${@:2}" | sed 's/\[[^]]*\]//; s/@.*//' | awk '$1 ~ /^[0-9]+:$/ && NF > 7 { print $8 }'
}

cache_directory() {
    printf '%s\n' "${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/ucxkit"
}
