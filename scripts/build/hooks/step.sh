# shellcheck shell=bash
# How compile and link start. They run hundreds of times, so they start no process
# that they can avoid. Sets $target and $prefix_maps, and leaves the command in the arguments.
# The first error is saved, and no step runs after it.

set -euo pipefail
shopt -s nullglob
kit=${0%/scripts/*} work=$UCXKIT_WORK
# make lets its other directories run to their end after an error.
if [[ -e $work/obj/first-error ]]; then exit 1; fi

# shellcheck source=config/settings.sh
. "$work/settings.sh"
declare pic_flags pic_mode
# shellcheck source=/dev/null
. "$work/obj/libtool.sh"
. "$kit/scripts/build/lto-pgo.sh"

target=$1
shift
read -ra prefix_maps <<<"$UCXKIT_PREFIX_MAPS"

# Counts are written to a path that the instrumented object holds.
if maps_build_directory && ! is_instrumented "$target"; then export CCACHE_NOHASHDIR=1; fi

# fail TEXT: ends this step, and all that follow. Only the first one's text is kept.
fail() {
    printf '%s\n' "$1" >&2
    set -o noclobber
    printf '%s\n' "$1" 2>/dev/null >"$work/obj/first-error" || true
    exit 1
}

run() {
    local words
    echo "+ $*"
    words=$("$@" 2>&1) || fail "${words:-$1 ended with status $?}"
    if [[ -n $words ]]; then printf '%s\n' "$words"; fi
}
