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
    "${with_kit:-$kit}/configure" --with-ucx="$conda" --enable-ucx-copy --disable-audit --prefix=/nonexistent/ucx && make
}

# copy_of VERSION: sets $copy to a built directory that installs conda-forge's UCX with 'prefix='.
copy_of() {
    local name=builds/copy-$1${with_kit:+-released}
    conda_ucx "$1"
    once "$name" stage_copy
    copy=$scratch/$name
}

# install_copy VERSION [PREFIX [ARGUMENT...]]
install_copy() {
    copy_of "$1"
    mk "$copy" install prefix="${2:-$P}" "${@:3}"
}

# uninstall [ARGUMENT...]: from a directory that may never have installed into $P.
uninstall() {
    with_kit='' copy_of 1.18.1
    mk "$copy" uninstall prefix="$P" "$@"
}

# conda_in_prefix VERSION: makes $P a UCX that we did not install.
conda_in_prefix() {
    conda_ucx "$1"
    user cp -R --preserve=mode,timestamps "$conda" "$P"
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
    with_kit='' install_copy "$1" "$home/fresh-$1"
    has_tree "$P" "$(tree_of "$home/fresh-$1")"
}

is_empty() {
    [[ -d $1 ]] && prints_nothing find "$1" -mindepth 1
}

unpack_release() {
    git -C "$BATS_TEST_DIRNAME/../.." archive f503203 | tar -xf - && ./autogen.sh
}

# Sets $released to the first release of the kit.
use_released_kit() {
    git -C "$BATS_TEST_DIRNAME" cat-file -e f503203 2>/dev/null || skip "the first release is not in this copy's git history"
    once released unpack_release
    released=$scratch/released
}
