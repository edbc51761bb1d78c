# shellcheck shell=bash
# The builds that the benchmarks compare, all from this build's source.
declare -g kit
. "$kit/scripts/lib/settings.sh"

load_settings
[[ $ucx_mode == build && $ucx_cross == no && $ucx_audit == yes ]] ||
    die "the benchmarks need a native build from source, with ucx-audit" "Configure with contrib/configure-tuned."
unset MAKEFLAGS MFLAGS MAKELEVEL
ucx_source=$work/src

# build_stock WRAPPER OPTION...: UCX's own build, in the current directory.
build_stock() {
    "$ucx_source/$1" --prefix="$PWD/prefix" --without-java --without-go "${@:2}" && make -j"$(nproc)" && make install
}

# build_ours PROFILE OPTION...
build_ours() {
    "$kit/contrib/configure-$1" --prefix="$PWD/prefix" --with-ucx-source="$ucx_source" "${@:2}" && make install
}

# in_directory DIRECTORY COMMAND...: runs COMMAND in a fresh DIRECTORY, with a log.
in_directory() {
    rm -rf "$1"
    mkdir -p "$1"
    (cd "$1" && "${@:2}") >"$1.log" 2>&1 || die "cannot make $1" "See $1.log."
}
