# shellcheck shell=bash
# What the tests of installing share. They work as a user who is not root, for whom
# a read-only directory is one.
# shellcheck source=test/lib/helpers.bash
. "${BASH_SOURCE[0]%/*}/helpers.bash"

# Sets $P, a prefix that does not exist yet, in a directory of that user's.
setup() {
    home=$(mktemp -d "$scratch/user.XXXXXX")
    chmod 755 "$home"
    as_user=(env "HOME=$home" CCACHE_DISABLE=1 TMPDIR=/tmp)
    if ((EUID == 0)); then
        chown 65534:65534 "$home"
        as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups "${as_user[@]}")
    fi
    umask 022
    cd "$home" || return
    P=$home/prefix
}

teardown() {
    chmod -R u+rwX "$home"
    rm -rf "$home"
}

user() {
    "${as_user[@]}" "$@"
}

# write FILE TEXT: appends a line as the user.
write() {
    user mkdir -p "${1%/*}"
    user tee -a "$1" >/dev/null <<<"$2"
}

# conf DIRECTORY OPTION...: configures there, as the user. $with_kit may name another kit.
conf() {
    user mkdir -p "$1"
    user env -C "$1" "${with_kit:-$kit}/configure" --quiet --disable-audit "${@:2}"
}

# mk DIRECTORY ARGUMENT...
mk() {
    user make --silent -C "$@"
}

stage_copy() {
    "$kit/configure" --with-ucx="$conda" --enable-ucx-copy --disable-audit --prefix=/nonexistent/ucx NVCC=false &&
        make install prefix="$PWD/fresh" && tree_of fresh >fresh.tree
}

# copy_of VERSION: sets $copy to a built directory that installs conda-forge's UCX with 'prefix='.
# Installing writes nothing in it, so tests can share it.
copy_of() {
    conda_ucx "$1"
    once "builds/copy-$1" stage_copy
    copy=$scratch/builds/copy-$1
}

# start_with VERSION: makes $P what install_copy would, in a fraction of the time.
start_with() {
    copy_of "$1"
    user cp -R --preserve=mode,timestamps "$copy/fresh" "$P"
}

# install_copy VERSION [PREFIX [ARGUMENT...]]
install_copy() {
    copy_of "$1"
    mk "$copy" install prefix="${2:-$P}" "${@:3}"
}

# uninstall [ARGUMENT...]: from a directory that may never have installed into $P.
uninstall() {
    copy_of 1.18.1
    mk "$copy" uninstall prefix="$P" "$@"
}

# conda_in_prefix VERSION: makes $P a UCX that we did not install.
conda_in_prefix() {
    conda_ucx "$1"
    user cp -R --preserve=mode,timestamps "$conda" "$P"
}

stage_overlay() {
    cp -a "$conda" ucx && "$kit/configure" --with-ucx=ucx --prefix="$PWD/ucx" --disable-audit --enable-stubs NVCC=false && make
}

# Sets $overlay to a built directory whose 'prefix=' puts an overlay on the 1.22.0 in that prefix.
use_overlay_in_place() {
    conda_ucx 1.22.0
    once builds/overlay-in-place stage_overlay
    overlay=$scratch/builds/overlay-in-place
}

# interrupt BUILD SCRIPT: installs BUILD over $P, and runs SCRIPT once, when some files are new and some old.
# ./replaced then names the kept copy of one that is new, and that a user might edit.
interrupt() {
    mkdir -p shims
    cat >shims/mv <<SHIM
#!/bin/sh
if [ ! -s $home/replaced ] && find $P -path '*/.ucxkit-swap/old/*' -type f -links 1 ! -name manifest -printf '%P\n' -quit | grep . >$home/replaced; then
    $2
fi
exec $(command -v mv) "\$@"
SHIM
    chmod +x shims/mv
    user env --default-signal "PATH=$home/shims:$PATH" setsid --wait make --silent -C "$1" install prefix="$P"
}

# Prints a line for each directory, link and file below DIRECTORY.
tree_of() {
    (cd "$1" && find . -mindepth 1 -printf '%p %y %m %l\n' -type f -exec sha256sum {} + | sort)
}

# has_tree DIRECTORY TREE
has_tree() {
    local tree
    tree=$(tree_of "$1") || return
    [[ $tree == "$2" ]] || fail "$(diff <(echo "$2") <(echo "$tree") | head -n 30)"
}

# is_as_fresh VERSION: whether $P equals a first install of it.
is_as_fresh() {
    copy_of "$1"
    has_tree "$P" "$(<"$copy/fresh.tree")"
}

is_empty() {
    [[ -d $1 ]] && prints_nothing find "$1" -mindepth 1
}
