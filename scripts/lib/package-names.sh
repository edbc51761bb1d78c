# shellcheck shell=bash
# What RPMs and debs say alike.
declare -g kit
. "$kit/scripts/lib/modules.sh"

# add_suffix SUFFIX [ADDRESS]: in the lines of its input that sed's ADDRESS selects, renames each of our packages that
# follows a space. With -nixl, libucx0 becomes libucx0-nixl, and ucx-utils becomes ucx-nixl-utils.
add_suffix() {
    sed -E "${2-}s/ (libucx0?|ucx)/&$1/g"
}

# packages_for_headers NAME apt|dnf: a module's headers include those of the libraries that it builds on.
packages_for_headers() {
    local need
    if [[ -z ${entry[$1.headers]} ]]; then return; fi
    for need in ${entry[$1.needs]}; do echo "${entry[$need.$2]}"; done
}

# cpu_note LEVEL: prints the sentence for a package's description, unless LEVEL is empty.
cpu_note() {
    if [[ -n $1 ]]; then echo "It needs a CPU of the level $1."; fi
}
