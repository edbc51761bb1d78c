# shellcheck shell=bash

# defeated HOW: stops, because this UCX is not what the hooks rely on.
defeated() {
    die "the fast build does not fit this UCX: $1" "Configure with --disable-fast-build, which uses UCX's makefiles and Libtool as they are."
}
