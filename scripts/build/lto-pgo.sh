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

# choose_compile_flags OBJECT COMMAND DIRECTORY WORK: sets shared_flags and static_flags.
# OBJECT is the shared library's, DIRECTORY is ours below _ucx/obj, and WORK leads from there to _ucx.
choose_compile_flags() {
    local object=$1 command=" $2 "
    shared_flags=() static_flags=()
    # An archive must link without LTO.
    [[ $command != *" -flto"* ]] || static_flags=(-fno-lto)

    if [[ ${object##*/} == libucm* ]]; then
        [[ $command != *" -fno-semantic-interposition "* ]] || static_flags+=(-fsemantic-interposition)
        shared_flags=("${static_flags[@]}")
    elif is_instrumented "$object"; then
        read -ra shared_flags <<<"$ucx_lto_pgo_flags -fno-lto -g0 -fprofile-generate"
    elif is_tuned "$object"; then
        read -ra shared_flags <<<"$ucx_lto_pgo_flags -frandom-seed=${object##*/}"
        [[ $ucx_pgo == no ]] || use_counts "$object" "$3" "$4"
    fi
}

# use_counts OBJECT DIRECTORY WORK: adds to shared_flags.
use_counts() {
    local counts=$3/pgo$2/${1%.o}.gcda
    if [[ $ucx_compiler_family == clang ]]; then
        # The profile is sparse, so an untrained function is unknown, not cold.
        shared_flags+=("-fprofile-use=$3/pgo/ucx.profdata" -mllvm -pgso=false -Wno-backend-plugin)
    elif [[ -f $counts ]]; then
        # GCC finds the counts only beside the object.
        cp "$counts" "${1%/*}"
        shared_flags+=(-fprofile-use -fprofile-partial-training -fprofile-correction -Wno-error=coverage-mismatch)
    fi
}

# choose_link_flags TARGET PREFIX-MAP: sets link_flags, for the compiler.
choose_link_flags() {
    local optimisation=$ucx_lto_pgo_flags
    link_flags=()
    is_tuned "$1" || return 0
    if is_instrumented "$1"; then optimisation=-fprofile-generate; fi
    read -ra link_flags <<<"$optimisation $ucx_lto_pgo_link_flags $2 -frandom-seed=$1"
}
