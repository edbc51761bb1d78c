# shellcheck shell=bash
# Reads what UCX's configure wrote in its makefiles. It changes nothing. Relies on Automake's _SOURCES.
declare -g kit

# configured_value WORK NAME: prints a variable of UCX's top makefile.
configured_value() {
    sed -n "s/^$2 = //p" "$1/obj/Makefile"
}

# builds_sources WORK ENDING: whether a library has such a source, once Automake's conditions are applied.
builds_sources() {
    local makefile sources
    while IFS= read -r makefile; do
        sources=$(MAKEFLAGS='' "${MAKE:-make}" -s -C "${makefile%/*}" -o Makefile -f Makefile \
            -f "$kit/scripts/build/hooks/objects.mk" ucxkit-sources)
        if [[ "$sources " == *"$2 "* ]]; then return 0; fi
    done < <(grep -rlE --include=Makefile "[[:alnum:]]\\$2( |\$)" "$1/obj/src")
    return 1
}
