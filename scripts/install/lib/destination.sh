# shellcheck shell=bash
# Where this run of make installs. Needs load_settings.
declare -g kit libdir
. "$kit/scripts/lib/settings.sh"

# Sets destdir, prefix, bindir, libdir, includedir, datadir, sysconfdir and mandir
# from the variables that the makefile exports. Each is absolute, includes DESTDIR,
# and has no final slash, so the root directory is the empty string.
locate_destination() {
    local name given configured wanted
    destdir=
    if [[ -n ${DESTDIR-} ]]; then
        refuse_control_characters DESTDIR "$DESTDIR"
        destdir=$(realpath -m -- "$(expand_tilde "$DESTDIR")")
        destdir=${destdir%/}
    fi
    prefix=$destdir$(plain_directory prefix "${UCXKIT_MAKE_prefix-$ucx_prefix}")
    if [[ $ucx_system_prefix == yes && $prefix != "$destdir${ucx_prefix%/}" ]]; then
        refuse_other_directory prefix
    fi

    for name in bindir libdir includedir datadir sysconfdir mandir; do
        given=UCXKIT_MAKE_$name configured=ucx_$name
        printf -v "$name" %s "$(destinations_of "${!configured}")"
        if [[ -n ${!given-} ]]; then
            wanted=$destdir$(plain_directory "$name" "${!given}")
            [[ $wanted == "${!name}" ]] || refuse_other_directory "$name"
        fi
    done
}

# plain_directory NAME PATH: prints PATH, absolute and with no "." or "..".
plain_directory() {
    local path=$2
    refuse_control_characters "$1" "$path"
    if [[ $path != /* || $path/ == *@(//|/./|/../)* ]]; then
        path=$(realpath -ms -- "$(expand_tilde "${path:-/}")") || return
    fi
    printf '%s\n' "${path%/}"
}

refuse_other_directory() {
    die "this build cannot be installed with another $1 than it was configured with" "Give --$1 to configure, or use DESTDIR."
}

# destinations_of STAGED-PATH...: prints where each goes. The tree is relocatable, so
# 'make install prefix=...' moves it as a whole.
destinations_of() {
    local path
    for path; do
        if [[ $path/ == "${ucx_prefix%/}"/* ]]; then
            printf '%s\n' "$prefix${path#"${ucx_prefix%/}"}"
        else
            printf '%s\n' "$destdir$path"
        fi
    done
}

# Prints libdir, and then the others in which a build for this prefix may have put UCX.
# A libdir of the user's own may be meant to stand beside another, so it stands alone.
list_libdirs() {
    local directory usual=("$prefix"/lib{,64} "$prefix/lib/$host_cpu-linux-gnu")
    printf '%s\n' "$libdir"
    for directory in "${usual[@]}"; do
        if [[ $directory == "$libdir" ]]; then printf '%s\n' "${usual[@]}"; fi
    done
}

# A link counts, even one that leads nowhere.
lies_at() {
    [[ -e $1 || -L $1 ]]
}

is_plain_directory() {
    [[ -d $1 && ! -L $1 ]]
}

# nearest_existing PATH...: prints each, or the closest directory above it that exists.
nearest_existing() {
    local path
    for path; do
        until [[ -z $path ]] || lies_at "$path"; do path=${path%/*}; done
        printf '%s\n' "${path:-/}"
    done
}

is_writable_directory() {
    [[ -d $1 && -w $1 && -x $1 ]]
}

# require_writable DIRECTORY...: one that can be made will do.
require_writable() {
    local existing path
    mapfile -t existing < <(nearest_existing "$@")
    for path in "${existing[@]}"; do
        [[ -d $path ]] || die "$path stands where a directory belongs; nothing was changed" "Move it away."
        is_writable_directory "$path" ||
            die "cannot write in $path; nothing was changed" "Make it writable, or use sudo, DESTDIR or a --prefix of your own."
    done
}

# Prints what this build installs: ucx (all of it), metadata (for a UCX that
# lies elsewhere) or overlay (metadata for the UCX that lies in the prefix).
kind_of_build() {
    if [[ $ucx_mode == installed ]] && [[ $ucx_in_place == yes || $ucx_from_prefix -ef $prefix/ ]]; then
        echo overlay
    elif [[ $ucx_beside == yes ]]; then
        echo metadata
    else
        echo ucx
    fi
}

# A packager's own recipe may lack --enable-packaging, so the marks that rpmbuild,
# dpkg-buildpackage and conda's builders leave in the environment count too.
is_package_build() {
    [[ $enable_packaging == yes || -n ${RPM_BUILD_ROOT-}${DEB_RULES_REQUIRES_ROOT-}${CONDA_BUILD-} ]]
}
