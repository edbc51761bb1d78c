# shellcheck shell=bash
# Reads and edits the fields of a .pc file.

# field FILE NAME
field() {
    sed -n "s/^$2: *//p" "$1"
}

# add_private_flags FILE FLAG...: adds those that Libs.private lacks.
add_private_flags() {
    local flag
    grep -q '^Libs\.private:' "$1" || echo 'Libs.private:' >>"$1"
    for flag in "${@:2}"; do
        has "$(field "$1" Libs.private)" "$flag" || sed -i "s|^Libs\.private:.*|& $flag|" "$1"
    done
}
