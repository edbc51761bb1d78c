# shellcheck shell=bash
declare -g kit
. "$kit/scripts/lib/settings.sh"
. "$kit/scripts/lib/switches.sh"

# print_demands THREADED: prints, one a line, the options of 'ucx-audit verify' that
# demand what the profile and the user asked for. THREADED is yes or no.
print_demands() {
    local threads=single switches modules=$ucx_modules${ucx_transports:+ $ucx_transports}
    load_switches
    [[ $1 != yes ]] || threads=multi
    if threading_shows "$(result_of max_log_level)" "$ucx_version"; then
        echo "--threads=$threads"
    fi
    [[ -z $modules ]] || echo "--modules=${modules// /,}"
    echo "--profile=$ucx_profile_kind"
    switches=$(audited_switches "$ucx_demanded_switches")
    [[ -z $switches ]] || echo "--switches=${switches// /,}"
    [[ $ucx_shared == yes ]] || echo --static
    # Without the stubs that it declined, UCX 1.20 lacks a header.
    [[ $enable_stubs != no ]] || echo --skip=headers
}

# Prints yes or no for the configured tree. Where nobody asked, UCX's own default counts.
configured_threading() {
    value_in "$ucx_result_switches $ucx_demanded_switches" multi_thread
    if [[ $REPLY == on ]]; then echo yes; else echo no; fi
}
