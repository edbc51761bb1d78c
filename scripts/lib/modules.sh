# shellcheck shell=bash
# Reads the entries in config/modules, whose README.md explains the keys.
declare -g kit

entry_keys() {
    echo description options needs default warning unneeded header libraries probe_flags include_directories library_directories \
        pkg_config usual_directories directory_from finder takes_directory ucx_assumes apt dnf comes_from \
        files built_into define symbol transports needs_transport archive_calls headers programs driver_libraries \
        runtime_libraries rpm_switch rpm_package deb_package rpm_build_requires deb_build_depends deb_depends conda \
        apart_since former_packages driver_packages \
        carries only_connects node_needs adapter_driver adapter_lacks providers pci_devices device_files kernel_module container_flag \
        since hidden_by peer_drivers needs_unseen runs_with open_mpi_picks
}

# Sets module_names, in order, and entry[NAME.KEY], which is empty for a key that is left out.
load_modules() {
    local file keys
    keys=$(entry_keys)
    module_names=()
    declare -gA entry=()
    for file in "$kit"/config/modules/*.conf; do
        read_module_entry "$file" "$keys"
    done
}

# read_module_entry FILE KEYS
read_module_entry() {
    local name=${1##*/} number=0 line key
    local remedy="See $kit/config/modules/README.md."
    name=${name%.conf}
    [[ $name == +([0-9])-+([a-z0-9]) ]] || die "$1 is not called NUMBER-NAME.conf, with small letters and digits" "$remedy"
    name=${name#*-}
    if has "${module_names[*]}" "$name"; then die "$1 is the second entry for $name" "Remove one of them."; fi
    for key in $2; do entry[$name.$key]=; done

    while IFS= read -r line || [[ -n $line ]]; do
        ((++number))
        line=${line#$'\xef\xbb\xbf'}
        if [[ $line =~ ^[[:space:]]*(\#|$) ]]; then continue; fi
        [[ $line =~ ^[[:space:]]*([A-Za-z_]+)[[:space:]]*=[[:space:]]*(.*[^[:space:]]) ]] ||
            die "$1:$number: cannot read '$line'" "Write KEY = VALUE."
        key=${BASH_REMATCH[1],,}
        has "$2" "$key" || die "$1:$number: no entry has the key '$key'" "$remedy"
        if [[ -n ${entry[$name.$key]} ]]; then die "$1:$number: $key is given twice" "Write its words on one line."; fi
        entry[$name.$key]=${BASH_REMATCH[2]}
    done <"$1"

    check_module_entry "$name" "$1"
    complete_module_entry "$name"
    module_names+=("$name")
}

# check_module_entry NAME FILE
check_module_entry() {
    local name=$1 file=$2 other remedy="See $kit/config/modules/README.md."
    # The description goes into a spec, where other characters are macros.
    [[ ${entry[$name.description]} =~ ^[-A-Za-z0-9\ (),./+]+$ ]] || die "$file needs a description in plain words" "$remedy"
    [[ -n ${entry[$name.files]}${entry[$name.symbol]} ]] || die "$file has neither files nor a symbol to prove that it was built" "$remedy"
    [[ -n ${entry[$name.options]} ]] || die "$file needs the key options" "$remedy"
    [[ -n ${entry[$name.header]}${entry[$name.finder]} ]] || die "$file has neither a header nor a finder to probe with" "$remedy"
    if [[ -z ${entry[$name.comes_from]} && (-z ${entry[$name.apt]} || -z ${entry[$name.dnf]}) ]]; then
        die "$file needs the keys apt and dnf, or comes_from" "$remedy"
    fi
    for other in ${entry[$name.needs]} ${entry[$name.directory_from]} ${entry[$name.archive_calls]}; do
        has "${module_names[*]}" "$other" || die "$file relies on $other, which is no earlier entry" "Give it a higher number than that one."
    done
}

# Fills in what follows from the other keys. That includes file (the first of files) and ucx_name.
complete_module_entry() {
    local name=$1
    entry[$name.file]=${entry[$name.files]%% *}
    entry[$name.ucx_name]=$(name_of_file "${entry[$name.file]}")
    entry[$name.rpm_switch]=${entry[$name.rpm_switch]:-$name}
    has "${entry[$name.options]}" "with_$name" || entry[$name.options]+=" with_$name"
}

# name_of_file STEM: prints UCX's name for that file: uct_ib_mlx5 is ib-mlx5, and ucm_x is ucm-x.
name_of_file() {
    local name=${1#uc[stx]_}
    echo "${name//_/-}"
}

# advice_for NAME: prints where its dependency is to be had.
advice_for() {
    if [[ -n ${entry[$1.comes_from]} ]]; then
        echo "from ${entry[$1.comes_from]}"
    else
        echo "apt: ${entry[$1.apt]}, dnf: ${entry[$1.dnf]}"
    fi
}

# module_is_built NAME FEATURES MODULES: by the lists in ucx_features and ucx_modules.
module_is_built() {
    has "$2" "$1" || is_listed "$1" "$3"
}

# is_listed NAME MODULES: whether MODULES, which has UCX's names, has this entry's file.
is_listed() {
    [[ -n ${entry[$1.ucx_name]} ]] && has "$2" "${entry[$1.ucx_name]}"
}

# is_built_into NAME READELF FILE: whether that library or archive defines or uses the module's symbol.
is_built_into() {
    symbols_of "$2" "$3" | grep -xF -e "${entry[$1.symbol]}" >/dev/null
}

# needs_of NAME: prints the entries that it needs, directly or not.
needs_of() {
    local need
    for need in ${entry[$1.needs]}; do
        echo "$need"
        needs_of "$need"
    done
}

# refuse_module NAME PROBLEM REMEDY: for one that was demanded.
refuse_module() {
    die "the module $1 was asked for, but: $2" "${3:+To get what it needs: $3. }To leave the module out, give --without-$1."
}
