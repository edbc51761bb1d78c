# shellcheck shell=bash
# Finds a module's dependency, and tries it. Needs load_modules.
declare -g kit
. "$kit/scripts/lib/modules.sh"
. "$kit/scripts/lib/probe.sh"

# usual_directory_of NAME SYSROOT: prints the first that has the module's header, if any.
usual_directory_of() {
    local usual below
    for usual in ${entry[$1.usual_directories]}; do
        for below in include ${entry[$1.include_directories]}; do
            if [[ -f $2$usual/$below/${entry[$1.header]} ]]; then
                echo "$2$usual"
                return
            fi
        done
    done
}

# pkg_config_flags_of NAME ASSIGNMENTS: ASSIGNMENTS is pkg-config's environment.
pkg_config_flags_of() {
    local environment
    read -ra environment <<<"$2"
    if [[ -n ${entry[$1.pkg_config]} ]]; then
        env "${environment[@]}" pkg-config --cflags --libs-only-L "${entry[$1.pkg_config]}" 2>/dev/null || true
    fi
}

# flags_for_directory NAME DIRECTORY
flags_for_directory() {
    local below
    for below in include ${entry[$1.include_directories]}; do printf ' -I%s' "$2/$below"; done
    for below in lib64 lib ${entry[$1.library_directories]}; do printf ' -L%s' "$2/$below"; done
}

# try_dependency NAME DIRECTORY COMPILER LDFLAGS CPU: prints what is wrong with it, or nothing.
# Linking, not just compiling, keeps the build machine's files out of a cross build.
try_dependency() {
    local header=${entry[$1.header]} compiler="$3 ${entry[$1.probe_flags]}" main='int main(void) { return 0; }' library libraries=
    for library in ${entry[$1.libraries]}; do libraries+=" -l$library"; done
    if ! compiles "$compiler -E" "#include <$header>"$'\n'"$main"; then
        echo "$header not found${2:+ in $2}"
    elif [[ -n $libraries ]] && ! compiles "$compiler $4" "$main" "$libraries"; then
        echo "cannot link$libraries for $5"
    fi
}
