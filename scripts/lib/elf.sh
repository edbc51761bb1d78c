# shellcheck shell=bash
# Reads the binaries of a tree. Needs load_settings.
declare -g kit
. "$kit/scripts/lib/settings.sh"

is_elf() {
    local magic
    IFS= read -r -n4 magic <"$1" || true
    [[ $magic == $'\177ELF' ]]
}

# list_binaries DIRECTORY: prints its programs and shared libraries, without the links to them.
list_binaries() {
    local file
    while IFS= read -r file; do
        if is_elf "$file"; then printf '%s\n' "$file"; fi
    done < <(find "$1" -type f \( -name '*.so*' -o -perm -u+x \) | sort)
}

# dynamic_entries TAG FILE...: prints the values of NEEDED or SONAME, each once.
dynamic_entries() {
    (($# > 1)) || return 0
    "$READELF" --wide --dynamic "${@:2}" | sed -n "s/.*($1).*\[\(.*\)\]\$/\1/p" | sort -u
}

# outside_libraries FILE...: prints those that they need, and that are none of them.
outside_libraries() {
    local needed own
    needed=$(dynamic_entries NEEDED "$@") && own=$(dynamic_entries SONAME "$@") || return
    comm -23 <(echo "$needed") <(echo "$own") | sed '/^$/d'
}
