# shellcheck shell=bash
# Completion for ucx-audit. The options come from its own --help.

_ucx_audit() {
    local current=${COMP_WORDS[COMP_CWORD]} words=
    case ${COMP_WORDS[COMP_CWORD - 1]} in
    --profile) words='release release-mt opt tuned prof devel debug mixed' ;;
    --threads) words='single multi' ;;
    --cpu) words='x86-64 x86-64-v2 x86-64-v3 x86-64-v4 armv8-a armv8.2-a power8 power9' ;;
    --modules) words='none cma ib ib-mlx5 ib-efa rdmacm cuda rocm ze knem xpmem' ;;
    *)
        if ((COMP_CWORD == 1)); then
            words='show verify abi which --help --version'
        elif [[ $current == -* ]]; then
            words=$("${COMP_WORDS[0]}" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -o -e '--[a-z-]*' | sort -u)
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _ucx_audit ucx-audit
