# shellcheck shell=bash
# Asks conda, dpkg or rpm about the package that owns a file of this machine.
declare -g kit
. "$kit/scripts/lib/installed.sh"

# conda_record_of FILE: prints nothing for a file outside conda's environments.
conda_record_of() {
    local environment=${1%/*}
    while [[ -n $environment && ! -d $environment/conda-meta ]]; do environment=${environment%/*}; done
    grep -lsF "\"${1#"$environment"/}\"" /dev/null "$environment"/conda-meta/*.json | sed 1q || true
}

debian_package_of() {
    dpkg-query --search "*${1#/usr}" 2>/dev/null | sed 's/:.*//; q' || true
}

# conda_licence_files RECORD: a package keeps them in conda's cache, or installs them.
conda_licence_files() {
    local file
    for file in "$(conda_package_directory "$1")"/info/{licenses/*,LICENSE.txt}; do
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

# licence_files_of FILE: FILE is absolute, with its links resolved.
licence_files_of() {
    local record package
    record=$(conda_record_of "$1") package=$(debian_package_of "$1")
    if [[ -n $record ]]; then
        conda_licence_files "$record"
    elif [[ -n $package ]]; then
        debian_licence_files "$package"
    elif have rpm; then
        rpm --query --licensefiles --file "$1" | grep '^/'
    fi
}

# package_of FILE: prints its name and version.
package_of() {
    local record package
    record=$(conda_record_of "$1") package=$(debian_package_of "$1")
    if [[ -n $record ]]; then
        basename "$record" .json
    elif [[ -n $package ]]; then
        dpkg-query --show --showformat='${Package}-${Version}\n' "$package" | sed 's/-[0-9]*:/-/; q'
    else
        rpm --query --file "$1"
    fi
}
