#!/usr/bin/env bats
# Who can install, and who can read an install.
. "$BATS_TEST_DIRNAME/../lib/install.bash"

@test "a prefix whose top is not the user's, but whose directories are, takes an install" {
    user mkdir -p "$P"/{bin,etc,include,lib,share}
    chmod a-w "$P"
    before=$(tree_of "$P")
    install_copy 1.18.1
    uninstall
    has_tree "$P" "$before"
}

@test "a copy of a UCX that only its owner can read is readable for all" {
    conda_ucx 1.18.1
    user cp -R "$conda" private
    chmod -R go= private
    conf build --with-ucx=../private --enable-ucx-copy --prefix="$P"
    (umask 077 && mk build install)
    prints_nothing find "$P" ! -type l \( ! -perm -o=r -o -perm -u=x ! -perm -o=x \)
}

@test "in a group's directory under umask 002, a colleague can upgrade and uninstall, whatever their umask" {
    ((EUID == 0)) || lacking 'only root can be two users'
    copy_of 1.22.0
    newer=$copy
    install -d -m 2775 -g 65534 team
    P=$home/team/ucx
    copy_of 1.18.1
    (umask 002 && install_copy 1.18.1)
    colleague=(setpriv --reuid=65533 --regid=65533 --groups=65534 env TMPDIR=/tmp)
    (umask 077 && "${colleague[@]}" make --silent -C "$newer" install prefix="$P")
    same "$(pkg "$P" --modversion ucx)" 1.22.0
    uninstall
    is_empty "$P"
    prints_nothing find "$copy/fresh" -perm -g=w ! -type l
}
