# shellcheck shell=bash
# What configure hands to the scripts that make runs. config/settings.sh has the list.
declare -g kit
. "$kit/scripts/lib/switches.sh"

# Reads the settings of the build folder that we are in. Also sets $work and $stage.
load_settings() {
    [[ -f _ucx/settings.sh ]] ||
        die "configure has not finished in this folder" "Run it again, and correct what it reports."
    # shellcheck source=config/settings.sh
    . _ucx/settings.sh
    work=$ucx_builddir/_ucx
    stage=$work/stage
}

# result_of SWITCH: prints on, off or a log level, as the build has it.
result_of() {
    value_in "$ucx_result_switches" "$1"
    echo "$REPLY"
}

# Whether libucp, libuct and libucs get link-time or profile-guided optimisation.
is_tuned_build() {
    [[ $ucx_lto == yes || $ucx_pgo == yes ]]
}

# Whether the install has UCX's libraries, and not only metadata for them.
delivers_libraries() {
    [[ $ucx_mode == build || $enable_ucx_copy == yes ]]
}

# Prints the dependencies' folders that are on no search path. A package or a cross build runs on another machine.
folders_for_runpath() {
    if [[ $ucx_cross == no && $enable_packaging != yes ]]; then echo "$ucx_module_dirs"; fi
}
