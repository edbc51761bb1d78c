# shellcheck shell=bash

# Prints -jN for all cores, unless the calling make was given its own -j.
default_jobs() {
    local flags=" ${MAKEFLAGS-}"
    flags=${flags%% -- *}
    [[ $flags == *" -j"* || $flags == *" --jobserver"* ]] || echo "-j$(nproc)"
}
