# shellcheck shell=bash
# All that the results of UCX's configure depend on: the request, which is known before it
# runs, and the files of this system, which are known from the places that it looked in.
declare -g ucx_work ucx_cc ucx_cxx ucx_target_env

# The variables that configure names, and those that the tools behind it read.
print_relevant_environment() {
    local names name
    names=$(compgen -e | grep -vxE '_|(OLD)?PWD|SHLVL|CONFIG_SHELL|SHELL')
    while read -r name; do
        [[ -z ${!name} ]] || printf '%s=%s\n' "$name" "${!name}"
    done < <({
        grep -oE '[A-Za-z0-9_]+' "$ucx_work/src/configure" | grep -xF "$names"
        grep -E 'PATH$|^(CCC|CUDA|GCC|LD|NVCC|PKG_CONFIG)_|^ac_cv_|^lt_cv_' <<<"$names"
    } | sort -u)
}

# print_request INPUT...
print_request() {
    printf '%s\n' "$@"
    # Some of its checks ask the processor and the kernel.
    uname -a
    sha256 <"$ucx_work/src/configure"
    find "$ucx_work/src" ! -type d -printf '%P %s\n' | sort
}

# print_places OBJ ENVIRONMENT: prints each absolute path that configure, or a tool that it runs, may have looked at.
print_places() {
    local command linker text
    linker=$(sed -n "s/^LD='\(.*\)'\$/\1/p" "$1/config.log")
    text=$(
        # A path may follow an option directly, as in -I/usr/include.
        sed -E "s,(^|[ \"'])-[A-Za-z]+/,\1/,g" "$1/config.log"
        grep -oE '/(opt|usr)/[A-Za-z0-9/._*+-]+' "$ucx_work/src/configure"
        for command in "$ucx_cc "{'-E -v -x c /dev/null',-print-search-dirs} "$ucx_cxx -E -v -x c++ /dev/null" \
            "$linker --verbose" "${PKG_CONFIG:-pkg-config} --variable=pc_path pkg-config"; do
            sh -c "$ucx_target_env $command" 2>&1 || true
        done
        printf '%s\n' "$2"
    )
    # A space may end a path, or be a part of it.
    { tr " \t=:,;\"'()" '\n' <<<"$text" && tr '=:' '\n' <<<"$text"; } | sed -n 's,^ *\(/[^/*]\),\1,p' | sort -u
}

# list_files OPTION...: lists the files in the places on its input, as far as those exist.
# An installed UCX is no dependency, and changes with each install.
list_files() {
    local places installed='.*/(bin/(ucx[^/]*|io_demo)|libuc[mpst][._-][^/]*|pkgconfig/ucx[^/]*|include/(uc[mpst]|stubs))'
    mapfile -t places < <(xargs -d '\n' realpath -eq | sort -u | grep -vxF -e "${HOME:-/}" -e "${TMPDIR:-/tmp}" -e /tmp)
    # What cannot be read here, configure cannot read either.
    find -L "${places[@]}" "$@" -regextype posix-extended -regex "$installed" -prune -o -type f -printf '%C@ %s %p\n' 2>/dev/null || true
}

# list_system PLACES: prints what a dependency in one of them consists of. No file changes and keeps its ctime.
list_system() {
    local IFS=$'\n' place flat=() deep=()
    # shellcheck disable=SC2013 # configure has patterns too, such as /opt/knem*.
    for place in $(<"$1"); do
        case $place/ in
        "$ucx_work"/* | /dev/* | /proc/* | /sys/*) ;;
        */include/*) deep+=("$place") ;;
        *) flat+=("$place"{,/bin,/lib,/lib64,/{lib,lib64,share}/pkgconfig,/{share,etc}/config.site}) deep+=("$place/include") ;;
        esac
    done
    { list_files -maxdepth 1 <<<"${flat[*]}" && list_files <<<"${deep[*]}"; } | sort -u
}

# record_system OBJ START ENVIRONMENT: START is a file that was written just before configure ran.
record_system() {
    local listing
    print_places "$1" "$3" >"$1/places"
    listing=$(list_system "$1/places")
    # If a file changed meanwhile, the results may be of either state.
    if awk -v start="$(find "$2" -printf %T@)" '$1 > start { exit 1 }' <<<"$listing"; then
        sha256 <<<"$listing" >"$1/system"
    fi
}

# system_is_as_recorded OBJ
system_is_as_recorded() {
    [[ -f $1/system && $(list_system "$1/places" | sha256) == "$(<"$1/system")" ]]
}
