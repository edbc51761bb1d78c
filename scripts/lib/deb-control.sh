# shellcheck shell=bash
# Writes debian/control. Needs load_settings, load_modules and adopt_unknown_modules.
declare -g kit
. "$kit/scripts/lib/package-names.sh"
. "$kit/scripts/lib/settings.sh"

# as_field [RELATION...]: reads names, and prints each once, or once with each RELATION to our version.
as_field() {
    local package relation
    tr -s ' ' '\n' | sort -u | while read -r package; do
        if [[ -z $package ]]; then continue; fi
        if (($# == 0)); then printf '%s, ' "$package"; fi
        for relation; do printf '%s, ' "$package ($relation \${binary:Version})"; done
    done
}

list_build_depends() {
    local name
    echo pkg-config
    for name in $ucx_features; do echo "${entry[$name.deb_build_depends]}"; done
    if [[ $ucx_audit == yes ]]; then
        echo libarchive-dev libcli11-dev libdw-dev libelf-dev libfmt-dev libssl-dev nlohmann-json3-dev zlib1g-dev
        if [[ $ucx_zydis == yes ]]; then echo libzydis-dev; fi
    fi
}

list_built_modules() {
    local name
    for name in "${module_names[@]}"; do
        if is_listed "$name" "$ucx_modules"; then echo "$name"; fi
    done
}

list_header_depends() {
    local name
    for name in $(list_built_modules); do packages_for_headers "$name" apt; done
}

# Upstream names a module's deb as it does its RPM.
list_module_packages() {
    local name
    for name in "${module_names[@]}"; do echo "${entry[$name.rpm_package]} ${entry[$name.former_packages]}"; done
}

# list_packages_within PACKAGE: prints upstream's debs whose modules are in that one of ours.
list_packages_within() {
    local name
    for name in $(list_built_modules); do
        if [[ ${entry[$name.deb_package]:-libucx0} == "$1" && ${entry[$name.rpm_package]} != "$1" ]]; then
            echo "${entry[$name.rpm_package]}"
        fi
    done
}

# print_stanza TEMPLATE PACKAGE NAME=VALUE...
print_stanza() {
    fill "$kit/config/packaging/deb/$1.in" "PACKAGE=$2" "PROVIDES=$(list_packages_within "$2" | as_field '=')" \
        "REPLACES=$(list_packages_within "$2" | as_field)" "${@:3}"
}

# print_stanzas MAINTAINER
print_stanzas() {
    local name package printed='' note
    note=$(cpu_note "$ucx_package_cpu")
    # UCX loads a module of another version, and crashes.
    print_stanza control libucx0 "MAINTAINER=$1" "BUILD_DEPENDS=$(list_build_depends | as_field)" "CPU_NOTE=${note:+$'\n' $note}" \
        "BREAKS=$(list_module_packages | as_field '<<' '>>')" "HEADER_DEPENDS=$(list_header_depends | as_field)"
    if [[ $ucx_audit == yes ]]; then print_stanza control-tools ucx-audit; fi
    # Several modules may share a package, and the first describes it.
    for name in $(list_built_modules); do
        package=${entry[$name.deb_package]}
        if [[ -n $package ]] && ! has "$printed" "$package"; then
            print_stanza control-driver "$package" "DESCRIPTION=${entry[$name.description]}"
            printed+=" $package"
        fi
    done
}

# print_control MAINTAINER. With private sonames, the packages take the place of no others.
print_control() {
    if [[ -z $ucx_package_suffix ]]; then
        print_stanzas "$1"
    else
        print_stanzas "$1" | sed -E '/^(Breaks|Conflicts|Provides|Replaces):/d' | add_suffix "$ucx_package_suffix" '/^(Source|Package|Depends|Recommends):/'
    fi
}
