# shellcheck shell=bash

# print_demands THREADED: prints, one a line, the options of 'ucx-audit verify'
# that demand what was configured. Needs load_settings.
print_demands() {
    if [[ $1 == yes ]]; then echo --threads=multi; else echo --threads=single; fi
    [[ -z $ucx_modules ]] || echo "--modules=${ucx_modules// /,}"
    echo "--profile=$ucx_profile_kind"
    [[ $ucx_shared == yes ]] || echo --static
    # Without the stubs that it declined, UCX 1.20 lacks a header.
    [[ $enable_stubs != no ]] || echo --skip=headers
}
