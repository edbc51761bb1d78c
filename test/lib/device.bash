# shellcheck shell=bash
# What the tests of the device API's headers share.
# shellcheck source=test/lib/helpers.bash
. "${BASH_SOURCE[0]%/*}/helpers.bash"

device=$kit/test/device
gdaki=uct/ib/mlx5/gdaki/gdaki.cuh
atomics_flag=-D_LIBCUDACXX_ATOMIC_UNSAFE_AUTOMATIC_STORAGE

# over VERSION [OPTION]: sets $cflags to what pkg-config gives for that UCX with our overlay.
over() {
    use_overlay "$@"
    export PKG_CONFIG_PATH=$prefix/lib/pkgconfig CMAKE_PREFIX_PATH=$prefix
    read -ra cflags <<<"$(pkg-config --cflags ucx)"
}

# without PATH...: after over, makes $cflags lead to ./include, a copy of that UCX's headers which lacks those.
without() {
    rm -rf include
    cp -R "$conda/include" include
    (cd include && rm -rf "$@")
    read -ra cflags <<<"$(pkg-config --define-variable=includedir="$PWD/include" --cflags ucx)"
}
