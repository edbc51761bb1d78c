# shellcheck shell=bash

# try_compiler COMMAND SOURCE [LIBRARIES]: whether COMMAND, a C compiler with its flags as
# shell text, accepts SOURCE. Leaves its words in $compiler_words, and in config.log.
try_compiler() {
    local status=0 command="$1 conftest.c -o conftest.out ${3-}"
    printf '%s\n' "$2" >conftest.c
    compiler_words=$(sh -c "$command" 2>&1) || status=$?
    printf '%s\n' "${0##*/}: $command" "$compiler_words" >>config.log
    rm -f conftest.c conftest.out
    return "$status"
}
