# shellcheck shell=bash
# Makes entries, by rule, for the modules that a UCX builds and config/modules lacks.
declare -g kit
. "$kit/scripts/lib/modules.sh"

# adopt_unknown_modules MODULES: call it after load_modules, with UCX's names.
# Sets unknown_modules to the names of the new entries, which have no options.
adopt_unknown_modules() {
    local name file files='' known module
    unknown_modules=()
    for name in "${module_names[@]}"; do files+=" ${entry[$name.files]}"; done
    known=$(for file in $files; do name_of_file "$file"; done | paste -sd' ')
    for module in $1; do
        has "$known" "$module" || adopt_module "$module"
    done
}

# A device's files for libucm and for the benchmark go with its transport.
adopt_module() {
    local module=$1 name=${1#@(ucm|perftest)-} stem=${1//-/_}
    has "${module_names[*]}" "$name" || add_unknown_entry "$name" "$module"
    case $module in
    ucm-*) entry[$name.files]+=" $stem" ;;
    perftest-*) entry[$name.files]+=" ucx_$stem" ;;
    *) entry[$name.files]+=" uct_$stem ucs_$stem" ;;
    esac
}

# add_unknown_entry NAME UCX-NAME
add_unknown_entry() {
    local name=$1 key other
    for key in $(entry_keys); do entry[$name.$key]=; done
    # Its name starts with that of the module that loads it, and later entries are more specific.
    for other in "${module_names[@]}"; do
        if [[ -n ${entry[$other.options]} && $name == "${entry[$other.ucx_name]}"-* ]]; then
            entry[$name.needs]=$other
        fi
    done
    entry[$name.description]="module $name" entry[$name.ucx_name]=$2
    entry[$name.rpm_package]=ucx-$name entry[$name.deb_package]=ucx-$name
    module_names+=("$name") unknown_modules+=("$name")
}
