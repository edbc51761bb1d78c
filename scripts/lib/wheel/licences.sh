# shellcheck shell=bash
# Finds the licence of a library that a wheel bundles.
declare -g kit
. "$kit/scripts/lib/owners.sh"

# A toolkit that no package manager installed keeps its licence at its top.
toolkit_licence_of() {
    local directory=$1
    while [[ $directory == /*/* ]]; do
        directory=${directory%/*}
        if [[ -f $directory/EULA.txt ]]; then echo "$directory/EULA.txt"; fi
    done
}

# print_licence_of FILE LICENCE. The free licences demand their text; a vendor's binds without it.
print_licence_of() {
    local files
    mapfile -t files < <(toolkit_licence_of "$1" && licence_files_of "$1")
    if ((${#files[@]})); then
        cat "${files[@]}"
    elif [[ $2 == LicenseRef-* ]]; then
        echo "${1##*/} is distributed unchanged, under its vendor's licence, ${2#LicenseRef-}. The text was not installed with it."
    else
        die "the wheel must bundle $1, and no package tells its licence" "Install that library from the distribution or from conda."
    fi
}
