# shellcheck shell=bash
# Every script starts with this. Sets the shell's options and $kit, the root of ucxkit's source.

set -euo pipefail
shopt -s nullglob extglob
export LC_ALL=C
unset CDPATH
kit=$(cd "${BASH_SOURCE[0]%/*}/.." && pwd)

# The tools that we run change directories, and would each take a relative path for another.
[[ ${HOME:-/} == /* ]] || HOME=$PWD/$HOME
[[ ${TMPDIR:-/} == /* ]] || TMPDIR=$PWD/$TMPDIR
[[ ${XDG_CACHE_HOME:-/} == /* ]] || XDG_CACHE_HOME=$PWD/$XDG_CACHE_HOME

. "$kit/scripts/lib/common.sh"
