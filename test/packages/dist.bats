#!/usr/bin/env bats
# The main job from a tarball. For time, ucx-audit is left out, and distcheck
# takes a UCX that is built already. test/matrix/manual.bats has neither shortcut.
. "$BATS_TEST_DIRNAME/../lib/helpers.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    use_release
}

@test "distcheck passes; its tarball does the main job in tree, offline, and not as root" {
    require_namespaces
    once builds/distcheck install_overlay "$prefix" --disable-audit
    make -C "$scratch/builds/distcheck" distcheck DISTCHECK_CONFIGURE_FLAGS='--disable-audit --enable-ucx-copy'
    tarball=$(echo "$scratch"/builds/distcheck/ucxkit-*.tar.gz)
    lacks "$(tar -tzf "$tarball" --exclude=test/stand-in/ucx)" ucp.h
    lacks "$(tar -tzf "$tarball")" ucp_ep.c

    home=$(mktemp -d "$scratch/home.XXXXXX")
    user=()
    if ((EUID == 0)); then
        user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
        chown 65534 "$home"
    fi
    # shellcheck disable=SC2016
    run -0 isolated "${user[@]}" env -C "$home" HOME="$home" TMPDIR="$home/it's my tmp*" XDG_CACHE_HOME=/nonexistent CCACHE_READONLY=1 CCACHE_NOSTATS=1 CCACHE_TEMPDIR="$home" \
        bash -ec 'mkdir "$TMPDIR"; tar -xzf "$1"; cd ucxkit-*
            ./contrib/configure-release --prefix="$HOME/ucx" --with-ucx-source="$2" --disable-audit
            make install
            make installcheck' bash "$tarball" "$source"
    contains "$output" 'all intact'
    same "$(fact "$home/ucx" .profile)" release
}
