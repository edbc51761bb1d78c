# shellcheck shell=bash
# What configure hands to the scripts that make runs. config/settings.sh has the list.
declare -g kit
. "$kit/scripts/lib/switches.sh"

# Reads the settings of the build directory that we are in. Also sets $work and $stage.
load_settings() {
    [[ -f _ucx/settings.sh ]] ||
        die "configure has not finished in this directory" "Run it again, and correct what it reports."
    # shellcheck source=config/settings.sh
    . _ucx/settings.sh
    work=$ucx_builddir/_ucx
    stage=$work/stage
}

# A source directory may have been edited since configure ran.
source_sha256() {
    if [[ $ucx_source_kind == folder ]]; then sha256 <"$work/src.list"; else echo "$ucx_source_sha256"; fi
}

# result_of SWITCH: prints on, off or a log level, as the build has it.
result_of() {
    value_in "$ucx_result_switches" "$1"
}

# Whether libucp, libuct and libucs get link-time or profile-guided optimisation.
is_tuned_build() {
    [[ $ucx_lto == yes || $ucx_pgo == yes ]]
}

# Whether the install has UCX's libraries, and not only metadata for them.
delivers_libraries() {
    [[ $ucx_mode == build || $enable_ucx_copy == yes ]]
}

# Prints the dependencies' directories that are on no search path. A package or a cross build runs on another machine.
directories_for_runpath() {
    if [[ $ucx_cross == no && $enable_packaging != yes ]]; then echo "$ucx_module_dirs"; fi
}

# Prints the dependencies' directories that a package must not tell of. In conda they lie in the prefix.
directories_to_hide() {
    local directory
    [[ $enable_packaging == yes ]] || return 0
    for directory in $ucx_module_dirs; do
        if [[ $directory/ != "$ucx_prefix"/* ]]; then echo "$directory"; fi
    done
}

# hide_directories TEXT: prints it with DIR for each of those.
hide_directories() {
    local text=$1 directory
    for directory in $(directories_to_hide); do text=${text//"$directory"/DIR}; done
    printf '%s\n' "$text"
}

# Whether objects have the same bytes in any build directory, which also lets ccache share them.
maps_build_directory() {
    [[ $ucx_prefix_map == yes && -z ${UCXKIT_KEEP_DEBUG_PATHS-} ]]
}

# Prints the compiler's flags that keep this machine's directories out of an object.
print_prefix_maps() {
    local directory
    [[ $ucx_prefix_map == yes ]] || return 0
    if maps_build_directory; then printf ' %s' "-ffile-prefix-map=$work=."; fi
    for directory in $(directories_to_hide); do printf ' %s' "-ffile-prefix-map=$directory=DIR"; done
}
