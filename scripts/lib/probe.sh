# shellcheck shell=bash

# try_compiler COMMAND SOURCE [LIBRARIES]: whether COMMAND, a C compiler with its flags as
# shell text, accepts SOURCE. Prints its words, and adds them to config.log.
try_compiler() {
    local words status=0 command="$1 conftest.c -o conftest.out ${3-}"
    printf '%s\n' "$2" >conftest.c
    words=$(sh -c "$command" 2>&1) || status=$?
    printf '%s\n' "${0##*/}: $command" "$words" >>config.log
    printf '%s\n' "$words"
    rm -f conftest.c conftest.out
    return "$status"
}

# compiles COMMAND SOURCE [LIBRARIES]: the same in silence.
compiles() {
    try_compiler "$@" >/dev/null
}
