# shellcheck shell=bash
# The cheapest whole configure and build: the stand-in with one module, no tools, and Autoconf's answers given.
# shellcheck source=test/lib/stand-in.bash
. "${BASH_SOURCE[0]%/*}/stand-in.bash"

lean=("$known_answers" --disable-audit --without-{cuda,verbs} NVCC=false "$hasty")

configure_lean() {
    CONFIG_SHELL=/bin/sh "$kit/configure" --with-ucx-source="$stand_in" --prefix="$PWD/prefix" "${lean[@]}" "$@"
}

install_lean() {
    configure_lean "$@" && make install
}
