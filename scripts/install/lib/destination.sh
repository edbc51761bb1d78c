# shellcheck shell=bash
# Where this run of make installs. Needs load_settings.
declare -g kit libdir
. "$kit/scripts/lib/settings.sh"

# Sets destdir, prefix, bindir, libdir, includedir, datadir, sysconfdir and mandir
# from the variables that the makefile exports. Each is absolute, includes DESTDIR,
# and has no final slash, so the root directory is the empty string.
locate_destination() {
    local name given configured
    destdir=
    if [[ -n ${DESTDIR-} ]]; then
        refuse_control_characters DESTDIR "$DESTDIR"
        destdir=$(realpath -m -- "$(expand_tilde "$DESTDIR")")
        destdir=${destdir%/}
    fi
    plain_directory prefix "${UCXKIT_MAKE_prefix-$ucx_prefix}"
    prefix=$destdir$REPLY
    if [[ $ucx_system_prefix == yes && $prefix != "$destdir${ucx_prefix%/}" ]]; then
        refuse_other_directory prefix
    fi

    for name in bindir libdir includedir datadir sysconfdir mandir; do
        given=UCXKIT_MAKE_$name configured=ucx_$name
        destination_of "${!configured}"
        printf -v "$name" %s "$REPLY"
        [[ -n ${!given-} ]] || continue
        plain_directory "$name" "${!given}"
        [[ $destdir$REPLY == "${!name}" ]] || refuse_other_directory "$name"
    done
}

# plain_directory NAME PATH: sets REPLY to PATH, absolute and with no "." or "..".
plain_directory() {
    refuse_control_characters "$1" "$2"
    REPLY=$2
    if [[ $2 != /* || $2/ == *@(//|/./|/../)* ]]; then
        REPLY=$(realpath -ms -- "$(expand_tilde "${2:-/}")")
    fi
    REPLY=${REPLY%/}
}

refuse_other_directory() {
    die "this build cannot be installed with another $1 than it was configured with" "Give --$1 to configure, or use DESTDIR."
}

# destination_of STAGED-PATH: sets REPLY. The tree is relocatable, so
# 'make install prefix=...' moves it as a whole.
destination_of() {
    if [[ $1/ == "${ucx_prefix%/}"/* ]]; then
        REPLY=$prefix${1#"${ucx_prefix%/}"}
    else
        REPLY=$destdir$1
    fi
}

# Prints libdir, and then the others in which a build for this prefix may have put UCX.
# A libdir of the user's own may be meant to stand beside another, so it stands alone.
list_libdirs() {
    local directory usual=("$prefix"/lib{,64} "$prefix/lib/$host_cpu-linux-gnu")
    printf '%s\n' "$libdir"
    for directory in "${usual[@]}"; do
        [[ $directory != "$libdir" ]] || printf '%s\n' "${usual[@]}"
    done
}

# A link counts, even one that leads nowhere.
lies_at() {
    [[ -e $1 || -L $1 ]]
}

is_plain_directory() {
    [[ -d $1 && ! -L $1 ]]
}

# nearest_existing PATH: sets REPLY to PATH, or to the closest directory above it that exists.
nearest_existing() {
    REPLY=$1
    while [[ -n $REPLY ]] && ! lies_at "$REPLY"; do
        REPLY=${REPLY%/*}
    done
    REPLY=${REPLY:-/}
}

# can_write_in DIRECTORY: also true if it can be made. Sets REPLY as nearest_existing does.
can_write_in() {
    nearest_existing "$1"
    [[ -d $REPLY && -w $REPLY && -x $REPLY ]]
}

require_writable() {
    can_write_in "$1" && return
    [[ -d $REPLY ]] || die "$REPLY stands where a directory belongs; nothing was changed" "Move it away."
    die "cannot write in $REPLY; nothing was changed" "Make it writable, or use sudo, DESTDIR or a --prefix of your own."
}

# Prints what this build installs: ucx (all of it), metadata (for a UCX that
# lies elsewhere) or mend (metadata for the UCX that lies in the prefix).
kind_of_build() {
    if [[ $ucx_mode == installed ]] && [[ $ucx_in_place == yes || $ucx_from_prefix -ef $prefix/ ]]; then
        echo mend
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
