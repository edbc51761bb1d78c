# shellcheck shell=bash
# A list of options. Each goes by its Autoconf variable, so --enable-mt is enable_mt.
# As text, the list has one "ORIGIN VARIABLE VALUE" a line; ORIGIN is user, profile or kit.

# load_options TEXT
load_options() {
    local line origin
    option_names=()
    declare -gA option_value=() option_origin=()
    while IFS= read -r line; do
        [[ -n $line ]] || continue
        origin=${line%% *} line=${line#* }
        set_option "$origin" "${line%% *}" "${line#* }"
    done <<<"$1"
}

options_as_text() {
    local name
    for name in "${option_names[@]}"; do
        printf '%s %s %s\n' "${option_origin[$name]}" "$name" "${option_value[$name]}"
    done
}

has_option() {
    [[ -n ${option_origin[$1]-} ]]
}

is_from_user() {
    [[ ${option_origin[$1]-} == user ]]
}

# option_is VARIABLE VALUE
option_is() {
    has_option "$1" && [[ ${option_value[$1]} == "$2" ]]
}

# is_place VALUE: whether it says where a dependency is, by an absolute directory or by flags.
is_place() {
    [[ $1 == @(/|-[IL])* ]]
}

# set_option ORIGIN VARIABLE VALUE: an option that is there keeps its place.
set_option() {
    has_option "$2" || option_names+=("$2")
    option_origin[$2]=$1 option_value[$2]=$3
}

drop_option() {
    local name kept=()
    for name in "${option_names[@]}"; do
        [[ $name == "$1" ]] || kept+=("$name")
    done
    option_names=("${kept[@]}")
    unset "option_origin[$1]" "option_value[$1]"
}

# parse_option TEXT: sets parsed_name and parsed_value, from --disable-x, --with-x=y and their kin.
parse_option() {
    local option=${1%%=*}
    option=${option##+(-)}
    parsed_value=yes
    [[ $1 != *=* ]] || parsed_value=${1#*=}
    case $option in
    disable-*) option=enable${option#disable} parsed_value=no ;;
    without-*) option=with${option#without} parsed_value=no ;;
    esac
    parsed_name=${option//[-+.]/_}
    # Spack's spelling, which UCX itself ignores.
    [[ $parsed_name != with_openmp ]] || parsed_name=enable_openmp
}

# spell_option VARIABLE: sets REPLY to the option as a user would type it.
spell_option() {
    local option=${1//_/-}
    case ${option_value[$1]} in
    yes) REPLY=--$option ;;
    no)
        option=${option/#enable/disable}
        REPLY=--${option/#with/without}
        ;;
    *) REPLY=--$option=${option_value[$1]} ;;
    esac
}
