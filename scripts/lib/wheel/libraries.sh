# shellcheck shell=bash
# Gives a wheel the libraries of others that it needs. Needs load_settings and load_modules.
declare -g kit
. "$kit/scripts/lib/elf.sh"
. "$kit/scripts/lib/gpu/toolkits.sh"
. "$kit/scripts/lib/modules.sh"
. "$kit/scripts/lib/wheel/layout.sh"
. "$kit/scripts/lib/wheel/licences.sh"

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
    local directory file toolkits candidates=()
    mapfile -t toolkits < <(usual_toolkits)
    for directory in $ucx_from_libdir $ucx_module_dirs; do candidates+=("$directory"{,/lib64,/lib}/"$1"); done
    candidates+=("$(eval "$ucx_cc -print-file-name=\"\$1\"")")
    for directory in "${toolkits[@]}"; do candidates+=("$directory"/{lib64,lib}/"$1"); done
    for file in "${candidates[@]}"; do
        if [[ $file == /* && -f $file ]]; then
            realpath -- "$file"
            return
        fi
    done
    die "the wheel must bundle $1, and it is not here" \
        "Install it; for a toolkit's, add CUDA_HOME=DIR to the make command. Or add WHEEL_HOST_LIBRARIES=${1%%.so*} to leave it to the host."
}

# make_private SONAME TREE: gives the bundled library a name of its own, which keeps it apart from the host's copy.
make_private() {
    local name binary binaries
    name=${1%%.so*}-$(sha256 <"$2/lib/$1" | cut -c-8).so${1#*.so}
    mv "$2/lib/$1" "$2/lib/$name"
    patchelf --set-soname "$name" "$2/lib/$name"
    bind_to_own_files "$2" "$2/lib/$name"
    mapfile -t binaries < <(list_binaries "$2")
    for binary in "${binaries[@]}"; do
        if has "$(dynamic_entries NEEDED "$binary" | xargs)" "$1"; then patchelf --replace-needed "$1" "$name" "$binary"; fi
    done
}

# bundle_library SONAME LICENCE TREE LICENCE-DIRECTORY
bundle_library() {
    local file
    file=$(find_library "$1")
    print_licence_of "$file" "$2" >"$4/${1%%.so*}"
    install -m 755 "$file" "$3/lib/$1"
    if [[ $2 != LicenseRef-* ]]; then make_private "$1" "$3"; fi
}

# bundle_libraries TREE LICENCE-DIRECTORY: bundles each one, and what those need, and prints "NAME=LICENCE" for it.
bundle_libraries() {
    local binaries library origin
    mapfile -t binaries < <(list_binaries "$1")
    for library in $(outside_libraries "${binaries[@]}"); do
        # One with no soname still counts as outside when it is bundled.
        if [[ -f $1/lib/$library ]]; then continue; fi
        origin=$(origin_of "$library")
        if [[ $origin == @(system|host) ]] || has "${WHEEL_HOST_LIBRARIES-}" "${library%%.so*}"; then continue; fi
        if [[ -z $origin ]] && is_hosts_library "$library"; then continue; fi
        [[ -n $origin ]] || refuse_library "$library"
        bundle_library "$library" "$origin" "$@"
        echo "${library%%.so*}=$origin"
        bundle_libraries "$@"
        return
    done
}
