# shellcheck shell=bash
# How configure talks to a script. The script declares its inputs, and gets them as
# NAME=VALUE arguments. It prints its outputs as assignments, which configure reads.

# read_inputs NAME=VALUE...
read_inputs() {
    local input
    for input; do
        printf -v "${input%%=*}" %s "${input#*=}"
    done
}

# print_for_sh TEXT: in quotes that any POSIX shell reads.
print_for_sh() {
    local escaped_quote="'\\''"
    printf "'%s'" "${1//\'/"$escaped_quote"}"
}

# print_output NAME VALUE
print_output() {
    printf %s= "$1"
    print_for_sh "$2"
    echo
}

# print_outputs NAME...: for variables at the top level of the script.
print_outputs() {
    local output_name
    for output_name; do
        print_output "$output_name" "${!output_name}"
    done
}

# note TEXT, warn TEXT: add a line to the summary and the build record.
note() {
    add_line ucx_notes "$1"
}

warn() {
    add_line ucx_warnings "$1"
}

# watch PATH: has make run configure again when that file or directory changes.
watch() {
    add_line ucx_watched "$1"
}

add_line() {
    print_output ucx_line "$2"$'\n'
    echo "$1=\$$1\$ucx_line"
}
