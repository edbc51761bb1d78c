# shellcheck shell=bash
# The licence texts of the code that UCX bundles. Needs load_settings.
declare -g kit
. "$kit/scripts/lib/settings.sh"

# licence_text LICENCE FILE: FILE is empty where only binaries have the code.
licence_text() {
    if [[ -z $2 ]]; then
        echo "Its licence is $1. The text is in UCX's source, which this build did not have."
    else
        # dlmalloc's first comment goes on as a manual.
        sed -n '/^\* Quickstart/q; p; /\*\//q' "$2"
    fi
}

# print_whole_licence FILE: prints UCX's own, and then those of the bundled code, unless FILE has them.
print_whole_licence() {
    local name licence file heading
    cat "$1"
    while IFS='|' read -r name _ licence file; do
        heading="==== UCX bundles $name"
        if [[ -n $name ]] && ! grep -qxF -e "$heading" "$1"; then
            printf '\n%s\n\n' "$heading"
            licence_text "$licence" "$file"
        fi
    done <<<"$ucx_bundled"
}
