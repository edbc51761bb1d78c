# shellcheck shell=bash
# What the fault tests share. UCXKIT_SEED chooses the steps, and what is run after each stop.
# shellcheck source=test/lib/install.bash
. "${BASH_SOURCE[0]%/*}/install.bash"

# make_tiny_ucx DIRECTORY VERSION MODULE HEADER: a few files, so that every step can be tried.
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

# build_in DIRECTORY OPTION...
build_in() {
    mkdir "$1" && env -C "$1" "$kit/configure" --disable-audit --disable-stubs NVCC=false --prefix="$PWD/site/prefix" "${@:2}" && make -C "$1"
}

make_tiny_builds() {
    mkdir -m 777 site &&
        cc -D_GNU_SOURCE -Wall -Wextra -Werror -shared -fPIC "$kit/test/faults/inject.c" -o inject.so -ldl &&
        make_tiny_ucx old-ucx 1.18.0 knem api/gone.h &&
        make_tiny_ucx new-ucx 1.22.0 cma cuda/added.h &&
        build_in old --with-ucx=../old-ucx --enable-ucx-copy &&
        build_in new --with-ucx=../new-ucx --enable-ucx-copy &&
        cp -a old-ucx site/prefix &&
        build_in overlay --with-ucx=../site/prefix
}

# Sets $tiny to the builds, and $P to their prefix, which is empty. So only one file of tests can use them at a time.
use_tiny() {
    once builds/tiny make_tiny_builds
    tiny=$scratch/builds/tiny P=$scratch/builds/tiny/site/prefix
    rm -rf "$P"
}

# spoil COMMAND OPPOSITE FAULT[:STRIDE]...
spoil() {
    local fault stride
    for fault in "${@:3}"; do
        stride=1
        if [[ $fault == *:* ]]; then stride=${fault#*:}; fi
        user "$kit/test/faults/spoil-each-step" "$tiny/inject.so" "$P" "$1" "$2" "${fault%:*}" "$stride" "${UCXKIT_SEED:-10}" |
            sed 's/^/# /' >&3
        ((PIPESTATUS[0] == 0))
    done
}

# Each of these takes FAULT[:STRIDE]...

spoil_first_install() {
    use_tiny
    spoil "install $tiny/old" "uninstall $tiny/new" "$@"
}

spoil_upgrade() {
    use_tiny
    mk "$tiny/old" install
    spoil "install $tiny/new" "install $tiny/old" "$@"
}

spoil_uninstall() {
    use_tiny
    mk "$tiny/old" install
    spoil "uninstall $tiny/new" "install $tiny/old" "$@"
}

spoil_overlay() {
    use_tiny
    user cp -R "$tiny/old-ucx" "$P"
    spoil "install $tiny/overlay" "uninstall $tiny/overlay" "$@"
}

spoil_uninstall_of_overlay() {
    use_tiny
    user cp -R "$tiny/old-ucx" "$P"
    mk "$tiny/overlay" install
    spoil "uninstall $tiny/overlay" "install $tiny/overlay" "$@"
}

spoil_install_over_stranger() {
    use_tiny
    user cp -R "$tiny/old-ucx" "$P"
    spoil "install $tiny/new" "uninstall $tiny/new" "$@"
}

spoil_overlay_on_ours() {
    use_tiny
    mk "$tiny/old" install
    spoil "install $tiny/overlay" "uninstall $tiny/overlay" "$@"
}

# take_walks NUMBER: every other one starts from a stranger's UCX.
take_walks() {
    local walk
    use_tiny
    for ((walk = 0; walk < ${UCXKIT_WALKS:-$1}; walk++)); do
        rm -rf "$P"
        if ((walk % 2 == 0)); then user cp -R "$tiny/old-ucx" "$P"; fi
        user "$kit/test/faults/random-walk" "$tiny/inject.so" "$P" "${UCXKIT_SEED:-10}$walk" "$tiny"/{old,new,overlay}
    done
}
