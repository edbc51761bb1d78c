# shellcheck shell=bash
# The switches of config/switches.table. A set of them is written as NAME=VALUE words.
declare -g kit

# Sets switch_names, and switch[NAME.COLUMN].
load_switches() {
    local name option define default gain
    switch_names=()
    declare -gA switch=()
    while read -r name option define default gain; do
        switch_names+=("$name")
        switch[$name.option]=$option switch[$name.define]=$define switch[$name.default]=$default switch[$name.gain]=$gain
    done < <(read_table switches name option define default gain)
}

# Prints config/evidence.table as lines of "SWITCH VALUE LIBRARY IMPORT TEXT", with TEXT in its quotes.
read_evidence() {
    sed '/^#/d; /^$/d' "$kit/config/evidence.table" | tail -n +2
}

# Prints UCX's log levels that a build may stop at, from the quietest.
log_levels() {
    echo warn diag info debug trace trace_req trace_data trace_async trace_func trace_poll
}

# value_in SET NAME: prints the last value that SET gives NAME, or nothing.
value_in() {
    if [[ " $1" =~ .*\ $2=([^ ]*) ]]; then echo "${BASH_REMATCH[1]}"; fi
}

# merge_switches SET...: prints one set, in which the later ones win.
merge_switches() {
    local pairs=$* pair name merged=()
    local -A last=()
    for pair in $pairs; do last[${pair%%=*}]=${pair#*=}; done
    for name in "${switch_names[@]}"; do
        if [[ -n ${last[$name]-} ]]; then merged+=("$name=${last[$name]}"); fi
    done
    echo "${merged[*]}"
}

# switches_from_options: reads "VARIABLE VALUE" lines, and prints the switches that they set.
switches_from_options() {
    local variable value name found=
    while read -r variable value; do
        for name in "${switch_names[@]}"; do
            [[ ${switch[$name.option]} == "$variable" ]] || continue
            case $name=$value in
            max_log_level=yes) value=trace_poll ;;
            max_log_level=no) value=debug ;;
            *=yes) value=on ;;
            *=no) value=off ;;
            esac
            found+=" $name=$value"
        done
    done
    echo "$found"
}

# stated_switches PROFILE-TEXT: prints what its "switches" lines say. The text is read-profile's.
stated_switches() {
    sed -n 's/^switches //p' <<<"$1" | paste -sd' '
}

# profile_switches PROFILE-TEXT: prints all that it demands. An option beats a statement,
# which may come from a parent.
profile_switches() {
    merge_switches "$(stated_switches "$1")" "$(switches_from_options <<<"$1")"
}

# audited_switches SET: prints those that 'ucx-audit verify --switches' takes, without
# threading, which has an option of its own. Of the log level, only tracing costs time.
audited_switches() {
    local pair parts=()
    for pair in $1; do
        case $pair in
        multi_thread=*) ;;
        max_log_level=trace*) parts+=(tracing=on) ;;
        max_log_level=*) parts+=(tracing=off) ;;
        *) if [[ ${switch[${pair%=*}.define]} != - ]]; then parts+=("$pair"); fi ;;
        esac
    done
    echo "${parts[*]}"
}

# threading_shows LOG-LEVEL VERSION: whether the message that betrays one thread is compiled in.
# It is of the level debug up to UCX 1.11, and diag since.
threading_shows() {
    [[ $1 != warn && $1:$2 != @(diag|info):1.@([0-9]|1[01])?(.*) ]]
}
