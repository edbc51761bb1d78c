# shellcheck shell=bash
# What the tests of configure's scripts share. They need no compiler, and no configure.
# shellcheck source=test/lib/helpers.bash
. "${BASH_SOURCE[0]%/*}/helpers.bash"

# call SCRIPT ARGUMENT...: runs it as configure does, and sets out[NAME] to each output.
call() {
    local outputs name
    outputs=$("$kit/scripts/configure/$1" "${@:2}") || return
    local ucx_notes='' ucx_warnings=''
    declare -gA out=([ucx_notes]='' [ucx_warnings]='')
    eval "$outputs"
    while read -r name; do
        out[$name]=${!name-}
    done < <(grep -oE '^[A-Za-z_][A-Za-z0-9_]*=' <<<"$outputs" | tr -d =)
}

# options ORIGIN OPTION...: prints them as ucx_options holds them, for that origin.
options() {
    local option
    for option in "${@:2}"; do
        if [[ $option != *=* ]]; then option+='=yes'; fi
        printf '%s %s %s\n' "$1" "${option%%=*}" "${option#*=}"
    done
}

# Prints the output ucx_options as VARIABLE=VALUE words.
resulting_options() {
    sed -E 's/^[a-z]+ ([^ ]+) /\1=/' <<<"${out[ucx_options]}" | paste -sd' '
}

# Writes ./cc, which takes any source and flags, unless they hold a word that the file ./refused lists.
make_compiler() {
    touch refused
    cat >cc <<'SCRIPT'
#!/bin/sh
echo "$*" >>commands
if echo "$*" | cat - conftest.c 2>/dev/null | grep -Ff refused; then exit 1; fi
case $* in *-march=x86-64-v3*-dM* | *-mavx*-dM*) echo '#define __AVX__ 1' ;; *-msse4.1*-dM*) echo '#define __SSE3__ 1' ;; esac
SCRIPT
    chmod +x cc
}

# Makes $kit a copy that the test may change.
own_kit() {
    mkdir kit
    cp -R "$kit"/{config,scripts} kit
    kit=$PWD/kit
}
