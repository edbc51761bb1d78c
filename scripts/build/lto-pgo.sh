# shellcheck shell=bash
# Which of UCX's files get which optimisation flags. The hooks ask, and know no policy.
#
# Only libucp, libuct and libucs are tuned, since training cannot reach the modules.
# libucm's assembly for brk() omits registers that it clobbers, which is harmless only
# while no compiler inlines it, so libucm is kept from LTO, the user's too.
declare -g kit
. "$kit/scripts/lib/settings.sh"

# is_tuned TARGET: for a library, or one of its objects.
is_tuned() {
    is_tuned_build && [[ ${1##*/} =~ ^libuc[stp](_la-|\.la$) ]]
}

is_instrumented() {
    [[ ${UCXKIT_PHASE-} == instrument ]] && is_tuned "$1"
}

# needs_flags OBJECT COMMAND: whether the next two functions may print any. Asking this first saves most compiles two processes.
needs_flags() {
    is_tuned "$1" || [[ " $2" == *' -f'@(lto|no-semantic-interposition)* ]]
}

# print_static_flags OBJECT COMMAND: for an archive, which must link without LTO.
print_static_flags() {
    if [[ " $2" == *' -flto'* ]]; then printf ' %s' -fno-lto; fi
    if [[ ${1##*/} == libucm* && " $2 " == *' -fno-semantic-interposition '* ]]; then printf ' %s' -fsemantic-interposition; fi
}

# print_shared_flags OBJECT COMMAND COUNTS: COUNTS leads from here to the training data.
print_shared_flags() {
    if [[ ${1##*/} == libucm* ]]; then
        print_static_flags "$1" "$2"
    elif is_instrumented "$1"; then
        printf ' %s' "$ucx_lto_pgo_flags" -fno-lto -g0 -fprofile-generate
    elif is_tuned "$1"; then
        printf ' %s' "$ucx_lto_pgo_flags" "-frandom-seed=${1##*/}"
        if [[ $ucx_pgo == yes ]]; then use_counts "$1" "$3"; fi
    fi
}

# use_counts OBJECT COUNTS: prints the flags for them.
use_counts() {
    local file=$2${PWD#"$work"/obj}/${1%.o}.gcda
    if [[ $ucx_compiler_family == clang ]]; then
        # The profile is sparse, so an untrained function is unknown, not cold.
        printf ' %s' "-fprofile-use=$2/ucx.profdata" -mllvm -pgso=false -Wno-backend-plugin
    elif [[ -f $file ]]; then
        # GCC finds the counts only beside the object.
        cp "$file" "${1%/*}" || return
        printf ' %s' -fprofile-use -fprofile-partial-training -fprofile-correction -Wno-error=coverage-mismatch
    fi
}

# print_link_flags TARGET PREFIX-MAPS
print_link_flags() {
    local optimisation=$ucx_lto_pgo_flags
    if is_instrumented "$1"; then optimisation=-fprofile-generate; fi
    if is_tuned "$1"; then printf ' %s' "$optimisation" "$ucx_lto_pgo_link_flags" "$2" "-frandom-seed=$1"; fi
}
