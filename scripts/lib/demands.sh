# shellcheck shell=bash
declare -g kit
. "$kit/scripts/lib/settings.sh"

# print_demands THREADED: prints, one a line, the options of 'ucx-audit verify' that
# demand what the profile and the user asked for. THREADED is yes or no.
print_demands() {
    local threads=single switches modules=$ucx_modules${ucx_transports:+ $ucx_transports}
    load_switches
    if [[ $1 == yes ]]; then threads=multi; fi
    if threading_shows "$(result_of max_log_level)" "$ucx_version"; then
        echo "--threads=$threads"
    fi
    if [[ -n $modules ]]; then echo "--modules=${modules// /,}"; fi
    echo "--profile=$ucx_profile_kind"
    switches=$(audited_switches "$ucx_demanded_switches")
    if [[ -n $switches ]]; then echo "--switches=${switches// /,}"; fi
    if [[ $ucx_shared == no ]]; then echo --static; fi
    # Without the stubs that it declined, UCX 1.20 lacks a header.
    if [[ $enable_stubs == no ]]; then echo --skip=headers; fi
}

# Prints yes or no for the configured tree. Where nobody asked, UCX's own default counts.
configured_threading() {
    if [[ $(value_in "$ucx_result_switches $ucx_demanded_switches" multi_thread) == on ]]; then echo yes; else echo no; fi
}
