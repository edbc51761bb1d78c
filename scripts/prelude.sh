# shellcheck shell=bash
# Every script starts with this. Sets the shell's options and $kit, the root of ucxkit's source.

set -euo pipefail
shopt -s nullglob extglob
export LC_ALL=C
unset CDPATH
kit=$(cd "${BASH_SOURCE[0]%/*}/.." && pwd)

# The tools that we run change directories, and would each take a relative path for another.
if [[ ${HOME-} == [^/]* ]]; then HOME=$PWD/$HOME; fi
if [[ ${TMPDIR-} == [^/]* ]]; then TMPDIR=$PWD/$TMPDIR; fi
if [[ ${XDG_CACHE_HOME-} == [^/]* ]]; then XDG_CACHE_HOME=$PWD/$XDG_CACHE_HOME; fi

. "$kit/scripts/lib/common.sh"
