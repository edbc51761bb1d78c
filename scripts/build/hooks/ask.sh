# shellcheck shell=bash
# Reads what UCX's configure wrote in its makefiles. It changes nothing.
declare -g kit work

# configured_value NAME: prints a variable of UCX's top makefile.
configured_value() {
    sed -n "s/^$1 = //p" "$work/obj/Makefile"
}

# builds_sources ENDING: whether a library has such a source, once Automake's conditions are applied.
builds_sources() {
    local makefile sources
    while IFS= read -r makefile; do
        sources=$(MAKEFLAGS='' "${MAKE:-make}" -s -C "${makefile%/*}" -o Makefile -f Makefile \
            -f "$kit/scripts/build/hooks/objects.mk" ucxkit-sources)
        [[ "$sources " != *"$1 "* ]] || return 0
    done < <(grep -rlE --include=Makefile "[[:alnum:]]\\$1( |\$)" "$work/obj/src")
    return 1
}
