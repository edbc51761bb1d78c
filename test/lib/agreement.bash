# shellcheck shell=bash disable=SC2154 # draw sets the variables.
# Holds doctor against UCX's own programs, for settings and faults that are drawn at random.
# shellcheck source=test/lib/doctor.bash
. "${BASH_SOURCE[0]%/*}/doctor.bash"

# use_ucx VERSION: sets $ucx. Only conda-forge's 1.22 needs a newer libibverbs than Debian's.
use_ucx() {
    case $1 in
    1.13.1) conda=$prefix ;;
    1.22.0) conda_env 1.22.0-whole ucx=1.22.0 ;;
    *) conda_ucx "$1" ;;
    esac
    ucx=$conda
}

# Reads doctor's report, and prints it as test/cases/ask-ucx would.
by_doctor() {
    jq -r 'if .paths == [] then "does not start" else
        (.paths[] | select(.operation == "tag" and .memory == "host") |
            "\(.peer) tr\(if .peer_errors then "e" else "" end): \(.transports | sort | join(" "))"),
        ([.transports[] | select(.usable and .name != "rdmacm") | .name + ((.devices // [""])[] | sub("^(?=.)"; "/"))] |
            sort[] | "usable \(.)") end'
}

# draw_settings DEVICE...: sets $settings.
draw_settings() {
    local choices=(
        'all all sm,self tcp tcp,cma posix,tcp ^sysv ^tcp ^cma cma,self rc rc,sm ud,self rc_verbs,sm ^ib ^ud bogus,sm'
        "all all all $* ^$1 absent" 'all all all ^cma ^ib' 'all all all none' 'n n y' 'auto auto auto 64k 2m much')
    local names=(TLS NET_DEVICES MODULES SHM_DEVICES MM_ERROR_HANDLING RNDV_THRESH) index words value
    settings=(UCX_UD_VERBS_ETH_DGID_CHECK=n)
    for index in "${!names[@]}"; do
        read -ra words <<<"${choices[index]}"
        draw value "${words[@]}"
        settings+=("UCX_${names[index]}=$value")
    done
}

# agrees RUNNER...: with $settings and $ucx. The runner sets up the fault, and runs the command that follows it.
agrees() {
    local report answer
    report=$("$@" env "${settings[@]}" "$audit" doctor --json --run --timeout 240 "$ucx") || (($? == 1)) || fail "$report" || return
    answer=$("$@" env "${settings[@]}" "$cases/ask-ucx" "$ucx") || return
    LC_ALL=C diff <(by_doctor <<<"$report" | sort) <(sort <<<"$answer") ||
        fail "doctor (<) and UCX (>) disagree on $ucx with ${settings[*]} and $*"
}
