#!/usr/bin/env bats
# The kit's own tarball. For time, ucx-audit is left out, distcheck takes a UCX that is built already, and
# the main job builds the stand-in. The packages are built from it too, and test/matrix/manual.bats has no shortcut.
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

@test "distcheck passes; its tarball does the main job in tree, offline, and not as root" {
    require_namespaces
    use_release
    use_stand_in
    "$kit/configure" --with-ucx="$prefix" --disable-audit
    make distcheck DISTCHECK_CONFIGURE_FLAGS='--disable-audit --enable-ucx-copy'
    tarball=$(echo "$PWD"/ucxkit-*.tar.gz)
    lacks "$(tar -tzf "$tarball" --exclude=test/stand-in/ucx)" ucp.h
    lacks "$(tar -tzf "$tarball")" ucp_ep.c

    home=$(mktemp -d "$scratch/home.XXXXXX")
    cp "$tarball" "$home"
    user=()
    if ((EUID == 0)); then
        user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
        chown 65534 "$home"
    fi
    # shellcheck disable=SC2016
    isolated "${user[@]}" env -C "$home" HOME="$home" TMPDIR="$home/it's my tmp*" XDG_CACHE_HOME=/nonexistent CCACHE_READONLY=1 CCACHE_NOSTATS=1 CCACHE_TEMPDIR="$home" \
        bash -ec 'mkdir "$TMPDIR"; tar -xzf ucxkit-*.tar.gz; cd ucxkit-*/
            ./contrib/configure-release --prefix="$HOME/ucx" --with-ucx-source="$1" --disable-audit NVCC=false
            make install' bash "$stand_in"
    same "$(fact "$home/ucx" .profile)" release
}
