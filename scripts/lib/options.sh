# shellcheck shell=bash
# A list of options. Each goes by its Autoconf variable, so --enable-mt is enable_mt.
# As text, the list has one "ORIGIN VARIABLE VALUE" a line; ORIGIN is user, profile or kit.

# load_options TEXT: sets the global arrays that hold the list: option_names, in order, option_value and option_origin.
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
        if [[ $name != "$1" ]]; then kept+=("$name"); fi
    done
    option_names=("${kept[@]}")
    unset "option_origin[$1]" "option_value[$1]"
}

# parse_option TEXT: prints "VARIABLE VALUE" for --disable-x, --with-x=y and their kin.
parse_option() {
    local name=${1%%=*} value=yes
    name=${name##+(-)}
    name=${name//[-+.]/_}
    if [[ $1 == *=* ]]; then value=${1#*=}; fi
    case $name in
    disable_*) name=enable${name#disable} value=no ;;
    without_*) name=with${name#without} value=no ;;
    esac
    # Spack's spelling, which UCX itself ignores.
    if [[ $name == with_openmp ]]; then name=enable_openmp; fi
    printf '%s %s\n' "$name" "$value"
}

# spell_option VARIABLE: prints the option as a user would type it.
spell_option() {
    local option=${1//_/-}
    case ${option_value[$1]} in
    yes) echo "--$option" ;;
    no)
        option=${option/#enable/disable}
        echo "--${option/#with/without}"
        ;;
    *) printf '%s\n' "--$option=${option_value[$1]}" ;;
    esac
}
