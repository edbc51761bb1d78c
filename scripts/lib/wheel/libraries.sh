# shellcheck shell=bash
# Gives a wheel the libraries of others that it needs. Needs load_settings and load_modules.
declare -g kit
. "$kit/scripts/lib/elf.sh"
. "$kit/scripts/lib/installed.sh"
. "$kit/scripts/lib/modules.sh"

# It must match the host's driver, or its providers.
is_hosts_library() {
    local name stem=${1%%.so*}
    for name in "${module_names[@]}"; do
        [[ -n ${entry[$name.carries]} ]] || continue
        if has "${entry[$name.driver_libraries]} ${entry[$name.runtime_libraries]}" "$stem" || has "${entry[$name.libraries]}" "${stem#lib}"; then
            return
        fi
    done
    return 1
}

# origin_of SONAME: prints "system", "host", a licence, or nothing.
origin_of() {
    local pattern origin
    while read -r pattern origin; do
        # shellcheck disable=SC2053 # It is a pattern.
        if [[ ${1%%.so*} == $pattern ]]; then echo "${origin/+/ WITH }"; fi
    done < <(read_table packaging/wheel/libraries library comes_from)
}

refuse_library() {
    local name stem=${1%%[-.]*} remedy="Build UCX without it, or add it with its licence to config/packaging/wheel/libraries.table."
    for name in "${module_names[@]}"; do
        if has "${entry[$name.libraries]}" "${stem#lib}"; then remedy="Build UCX with --without-$name."; fi
    done
    die "UCX needs $1, which a wheel can neither count on nor bundle" "$remedy"
}

# find_library SONAME: prints the file that this UCX would load.
find_library() {
    local directory file
    for directory in $ucx_from_libdir $ucx_module_dirs; do
        for file in "$directory"{,/lib64,/lib}/"$1"; do
            if [[ -f $file ]]; then
                realpath -- "$file"
                return
            fi
        done
    done
    file=$(eval "$ucx_cc -print-file-name=\"\$1\"")
    [[ -f $file ]] || die "the wheel must bundle $1, and it is not here" "Install it."
    realpath -- "$file"
}

# conda_licence_files RECORD: a package keeps them in conda's cache, or installs them.
conda_licence_files() {
    local file
    for file in "$(conda_package_directory "$1")"/info/licenses/*; do
        if [[ -f $file ]]; then echo "$file"; fi
    done
    while IFS= read -r file; do
        echo "$ucx_from_prefix/${file#\"}"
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

# licence_files_of FILE: prints those of the package that owns it.
licence_files_of() {
    local record package
    record=$(grep -lsF "\"${1#"$ucx_from_prefix"/}\"" /dev/null "$ucx_from_prefix"/conda-meta/*.json) || true
    package=$(dpkg-query --search "*${1#/usr}" 2>/dev/null) || true
    if [[ -n $record ]]; then
        conda_licence_files "$record"
    elif [[ -n $package ]]; then
        debian_licence_files "${package%%:*}"
    elif have rpm; then
        rpm --query --licensefiles --file "$1" | grep '^/'
    fi
}

# bundle_library SONAME TREE LICENCE-DIRECTORY. A name of its own keeps it apart from the host's copy.
bundle_library() {
    local file licences name binary binaries
    file=$(find_library "$1")
    mapfile -t licences < <(licence_files_of "$file")
    ((${#licences[@]})) || die "the wheel must bundle $file, and no package tells its licence" "Install that library from the distribution or from conda."
    cat "${licences[@]}" >"$3/${1%%.so*}"

    name=${1%%.so*}-$(sha256 <"$file" | cut -c-8).so${1#*.so}
    install -m 755 "$file" "$2/lib/$name"
    patchelf --set-soname "$name" "$2/lib/$name"
    mapfile -t binaries < <(list_binaries "$2")
    for binary in "${binaries[@]}"; do
        if has "$(dynamic_entries NEEDED "$binary" | xargs)" "$1"; then patchelf --replace-needed "$1" "$name" "$binary"; fi
    done
}

# bundle_libraries TREE LICENCE-DIRECTORY: bundles each one, and what those need, and prints "NAME=LICENCE" for it.
bundle_libraries() {
    local binaries library origin
    mapfile -t binaries < <(list_binaries "$1")
    for library in $(outside_libraries "${binaries[@]}"); do
        origin=$(origin_of "$library")
        if [[ $origin == @(system|host) ]] || is_hosts_library "$library"; then continue; fi
        [[ -n $origin ]] || refuse_library "$library"
        bundle_library "$library" "$@"
        echo "${library%%.so*}=$origin"
        bundle_libraries "$@"
        return
    done
}
