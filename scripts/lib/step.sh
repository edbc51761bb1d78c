# shellcheck shell=bash
# What compile-step and link-step share. They run hundreds of times, so they
# start no process that they can avoid.

set -euo pipefail
shopt -s nullglob
work=$UCXKIT_WORK
. "$work/settings.sh"
. "$work/obj/libtool.sh"

target=$1
shift
folder=${PWD#"$work"/obj}

# The same bytes in any build folder, which also lets ccache share them.
prefix_map=()
if [[ $ucx_prefix_map == yes && -z ${UCXKIT_KEEP_DEBUG_PATHS-} ]]; then
    prefix_map=("-ffile-prefix-map=$work=.")
    # Counts are written to a path that the instrumented object holds.
    [[ ${UCXKIT_PHASE-} == instrument && ${target##*/} == libuc[stp]_la-* ]] || export CCACHE_NOHASHDIR=1
fi

# Only libucp, libuct and libucs are tuned. Training cannot reach the modules,
# and libucm's assembly for brk() omits registers that it clobbers, which is
# harmless only while no compiler inlines it.
tuned=no
[[ $ucx_lto$ucx_pgo == nono || ! ${target##*/} =~ ^libuc[stp](_la-|\.la$) ]] || tuned=yes
read -ra tuning_flags <<<"$ucx_tuning_flags"

run() {
    echo "+ $*"
    "$@"
}
