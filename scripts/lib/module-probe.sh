# shellcheck shell=bash
# Finds a module's dependency, and tries it.
declare -g kit
. "$kit/scripts/lib/modules.sh"
. "$kit/scripts/lib/probe.sh"
declare -g ucx_cc ucx_CPPFLAGS ucx_LDFLAGS ucx_target_env ucx_cross ucx_sysroot ucx_prefix ucx_work host_cpu

# probe_module NAME OPTION DIRECTORY FLAGS: OPTION is this UCX's. The last two are the user's, and may be empty.
# Sets found_directory, found_problem (empty if all is well), found_remedy (empty for the usual one)
# and found_value (empty unless OPTION must have just that value).
probe_module() {
    local name=$1 flags=$4 outputs
    found_directory=$3 found_problem='' found_remedy='' found_value=''
    if [[ -n ${entry[$name.finder]} ]]; then
        outputs=$("$kit/scripts/configure/finders/${entry[$name.finder]}" option="$2" given_directory="$3" ucx_work="$ucx_work" \
            ucx_target_env="$ucx_target_env" ucx_cross="$ucx_cross" ucx_sysroot="$ucx_sysroot" ucx_prefix="$ucx_prefix" \
            host_cpu="$host_cpu")
        eval "$outputs"
        [[ -z $found_problem && -n ${entry[$name.header]} ]] || return 0
    fi
    if [[ -z $found_directory$flags ]]; then
        found_directory=$(usual_directory_of "$name")
        flags=$(pkg_config_flags_of "$name")
    fi
    [[ -z $found_directory ]] || flags=$(flags_for_directory "$name" "$found_directory")
    try_module "$name" "$ucx_cc $flags $ucx_CPPFLAGS ${entry[$name.probe_flags]}"
}

usual_directory_of() {
    local usual below
    for usual in ${entry[$1.usual_directories]}; do
        for below in include ${entry[$1.include_directories]}; do
            if [[ -f $ucx_sysroot$usual/$below/${entry[$1.header]} ]]; then
                echo "$ucx_sysroot$usual"
                return
            fi
        done
    done
}

pkg_config_flags_of() {
    local environment
    [[ -n ${entry[$1.pkg_config]} ]] || return 0
    read -ra environment <<<"$ucx_target_env"
    env "${environment[@]}" pkg-config --cflags --libs-only-L "${entry[$1.pkg_config]}" 2>/dev/null || true
}

# flags_for_directory NAME DIRECTORY
flags_for_directory() {
    local below
    for below in include ${entry[$1.include_directories]}; do printf ' -I%s' "$2/$below"; done
    for below in lib64 lib ${entry[$1.library_directories]}; do printf ' -L%s' "$2/$below"; done
}

# try_module NAME COMPILER. Linking, not just compiling, keeps the build machine's files out of a cross build.
try_module() {
    local header=${entry[$1.header]} main='int main(void) { return 0; }' library libraries=
    for library in ${entry[$1.libraries]}; do libraries+=" -l$library"; done
    if ! try_compiler "$2 -E" "#include <$header>"$'\n'"$main"; then
        found_problem="$header not found${found_directory:+ in $found_directory}"
    elif [[ -n $libraries ]] && ! try_compiler "$2 $ucx_LDFLAGS" "$main" "$libraries"; then
        found_problem="cannot link$libraries for $host_cpu"
    fi
}
