#!/usr/bin/env bats
# Install, upgrade, mend and uninstall, stopped at each step that changes the disk.
# UCXKIT_SEED chooses what is run after each stop, and the random walks.
. "$BATS_TEST_DIRNAME/../install.bash"

# make_tiny_ucx FOLDER VERSION MODULE HEADER: a few files, so that every step can be tried.
make_tiny_ucx() {
    local name
    mkdir -p "$1"/{lib/{ucx,pkgconfig},include/uct/api,etc/ucx}
    echo "const char version[] = \"$2\";" | cc -shared -fPIC -x c - -o "$1/lib/libucp.so.0"
    for name in libuct.so.0 libucs.so.0 "ucx/libuct_$3.so.0"; do cp "$1/lib/libucp.so.0" "$1/lib/$name"; done
    ln -s libucp.so.0 "$1/lib/libucp.so"
    echo "#define UCT_VERNO_STRING \"$2\"" >"$1/include/uct/api/version.h"
    install -D -m 644 /dev/null "$1/include/uct/$4"
    echo 'Libs: -lucp' >"$1/lib/pkgconfig/ucx.pc"
    echo "# $2" >"$1/etc/ucx/ucx.conf"
}

# build_in FOLDER OPTION...
build_in() {
    mkdir "$1" && env -C "$1" "$kit/configure" --disable-audit --disable-stubs --prefix="$PWD/site/prefix" "${@:2}" && make -C "$1"
}

make_tiny_builds() {
    mkdir -m 777 site &&
        cc -D_GNU_SOURCE -Wall -Wextra -Werror -shared -fPIC "$kit/test/faults/inject.c" -o inject.so -ldl &&
        make_tiny_ucx old-ucx 1.18.0 knem api/gone.h &&
        make_tiny_ucx new-ucx 1.22.0 cma cuda/added.h &&
        build_in old --with-ucx=../old-ucx --enable-ucx-copy &&
        build_in new --with-ucx=../new-ucx --enable-ucx-copy &&
        cp -a old-ucx site/prefix &&
        build_in mend --with-ucx=../site/prefix
}

# Sets $tiny to the builds, and $P to their prefix, which is empty.
use_tiny() {
    once tiny make_tiny_builds
    tiny=$scratch/tiny P=$scratch/tiny/site/prefix
    rm -rf "$P"
}

# spoil COMMAND OPPOSITE FAULT[:STRIDE]...
spoil() {
    local fault stride
    for fault in "${@:3}"; do
        stride=1
        [[ $fault != *:* ]] || stride=${fault#*:}
        user "$kit/test/faults/spoil-each-step" "$tiny/inject.so" "$P" "$1" "$2" "${fault%:*}" "$stride" "${UCXKIT_SEED:-10}" |
            sed 's/^/# /' >&3
        ((PIPESTATUS[0] == 0))
    done
}

every_fault=(error KILL full:11 INT:17 TERM:17 HUP:17)

@test "a first install survives a fault at every step" {
    use_tiny
    spoil "install $tiny/old" "uninstall $tiny/new" "${every_fault[@]}"
}

@test "an upgrade survives a fault at every step" {
    use_tiny
    mk "$tiny/old" install
    spoil "install $tiny/new" "install $tiny/old" "${every_fault[@]}"
}

@test "an uninstall survives a fault at every step" {
    use_tiny
    mk "$tiny/old" install
    spoil "uninstall $tiny/new" "install $tiny/old" "${every_fault[@]}"
}

@test "a mend survives a fault at every step" {
    use_tiny
    user cp -R "$tiny/old-ucx" "$P"
    spoil "install $tiny/mend" "uninstall $tiny/mend" "${every_fault[@]}"
}

@test "the uninstall of a mend survives a fault at every step" {
    use_tiny
    user cp -R "$tiny/old-ucx" "$P"
    mk "$tiny/mend" install
    spoil "uninstall $tiny/mend" "install $tiny/mend" "${every_fault[@]}"
}

@test "an install over a stranger's UCX, and a mend of our own, survive faults" {
    use_tiny
    user cp -R "$tiny/old-ucx" "$P"
    spoil "install $tiny/new" "uninstall $tiny/new" error:9 KILL:9
    rm -rf "$P"
    mk "$tiny/old" install
    spoil "install $tiny/mend" "uninstall $tiny/mend" error:9 KILL:9
}

@test "an upgrade of real UCX survives faults" {
    use_tiny
    P=$home/prefix
    install_copy 1.18.1
    old=$copy
    copy_of 1.22.0
    # The renames are over a hundred steps in a row, so this stride cannot miss them.
    UCXKIT_MAKE_prefix=$P spoil "install $copy" "install $old" KILL:97
}

@test "no order of installs, mends, uninstalls, faults and edits loses an edit" {
    use_tiny
    for ((walk = 0; walk < ${UCXKIT_WALKS:-10}; walk++)); do
        rm -rf "$P"
        ((walk % 2)) || user cp -R "$tiny/old-ucx" "$P"
        user "$kit/test/faults/random-walk" "$tiny/inject.so" "$P" "${UCXKIT_SEED:-10}$walk" "$tiny"/{old,new,mend}
    done
}
