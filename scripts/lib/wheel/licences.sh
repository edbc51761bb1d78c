# shellcheck shell=bash
# Finds the licence of a library that a wheel bundles.
declare -g kit
. "$kit/scripts/lib/installed.sh"

# conda_licence_files RECORD: a package keeps them in conda's cache, or installs them.
conda_licence_files() {
    local file
    for file in "$(conda_package_directory "$1")"/info/licenses/*; do
        if [[ -f $file ]]; then echo "$file"; fi
    done
    while IFS= read -r file; do
        echo "${1%/conda-meta/*}/${file#\"}"
    done < <(grep -o '"share/licenses/[^"]*' "$1" | sort -u)
}

# debian_licence_files PACKAGE
debian_licence_files() {
    local copyright=/usr/share/doc/$1/copyright
    [[ -f $copyright ]] || return 0
    echo "$copyright"
    # It only refers to the common licences.
    grep -oE '/usr/share/common-licenses/[-A-Za-z0-9.]*[A-Za-z0-9]' "$copyright" | sort -u
}

# licence_files_of FILE: prints those of the conda environment or the toolkit that holds it, or of the package that owns it.
licence_files_of() {
    local directory=$1 record package
    while [[ $directory == /*/* ]]; do
        directory=${directory%/*}
        record=$(grep -lsF "\"${1#"$directory"/}\"" /dev/null "$directory"/conda-meta/*.json | head -n 1) || true
        if [[ -n $record ]]; then
            conda_licence_files "$record"
            return
        elif [[ -f $directory/EULA.txt ]]; then
            echo "$directory/EULA.txt"
            return
        fi
    done
    if package=$(dpkg-query --search "*${1#/usr}" 2>/dev/null); then
        debian_licence_files "${package%%:*}"
    elif have rpm; then
        rpm --query --licensefiles --file "$1" | grep '^/'
    fi
}

# print_licence_of FILE LICENCE. The free licences demand their text; a vendor's binds without it.
print_licence_of() {
    local files
    mapfile -t files < <(licence_files_of "$1")
    if ((${#files[@]})); then
        cat "${files[@]}"
    elif [[ $2 == LicenseRef-* ]]; then
        echo "${1##*/} is distributed unchanged, under its vendor's licence, ${2#LicenseRef-}. The text was not installed with it."
    else
        die "the wheel must bundle $1, and no package tells its licence" "Install that library from the distribution or from conda."
    fi
}
