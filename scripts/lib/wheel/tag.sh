# shellcheck shell=bash
# The platform tag of a wheel. Needs load_settings.
declare -g kit
. "$kit/scripts/lib/elf.sh"

# newest_versions FILE...: prints "FAMILY VERSION" for each family of symbol versions that they need.
newest_versions() {
    "$READELF" --wide --version-info "$@" | sed 's/GLIBC_ABI_DT_RELR/GLIBC_2.36/' |
        sed -nE 's/.* Name: ([A-Z]+)_([0-9.]+) .*/\1 \2/p' | sort -k1,1 -k2,2rV | sort -suk1,1
}

# is_newer VERSION OTHER
is_newer() {
    ! printf '%s\n' "$1" "$2" | sort --check=quiet --version-sort
}

# oldest_manylinux: reads what newest_versions prints, and prints a glibc version, or nothing if no tag fits.
oldest_manylinux() {
    local families=(GLIBC GLIBCXX CXXABI GCC ZLIB) family version allowed i too_new=()
    local -A needed=()
    while read -r family version; do needed[$family]=$version; done
    while read -ra allowed; do
        too_new=()
        for i in "${!families[@]}"; do
            if is_newer "${needed[${families[i]}]:-0}" "${allowed[i]}"; then too_new+=("${families[i]}"); fi
        done
        if ((${#too_new[@]} == 0)); then
            echo "${allowed[0]}"
            return
        fi
    done < <(read_table packaging/wheel/manylinux "${families[@]}")
    if [[ ${too_new[*]} == GLIBC ]]; then echo "${needed[GLIBC]}"; fi
}

# A manylinux tag says nothing of the CPU, so pip would install the wheel on one that is too old.
suits_manylinux() {
    [[ $1 == @(x86-64|x86-64-v2|armv8-a|power8|default) ]]
}

# Prints the CPU that the compiler builds for, which stripped libraries may no longer show.
compiled_baseline() {
    local macros
    macros=$(sh -c "$ucx_cc $ucx_CFLAGS $ucx_cpu_flags -dM -E -x c /dev/null")
    case $macros in
    *_ARCH_PWR9*) echo power9 ;;
    *__ARM_FEATURE_ATOMICS* | *__ARM_FEATURE_QRDMX*) echo armv8.1-a ;;
    *) echo "${ucx_package_cpu:-default}" ;;
    esac
}

# wheel_baseline MEASURED: MEASURED is what ucx-audit found in the libraries, or unknown.
wheel_baseline() {
    if [[ $ucx_mode == build ]] && { [[ $1 == unknown ]] || suits_manylinux "$1"; }; then compiled_baseline; else echo "$1"; fi
}

# platform_tag BASELINE FILE...
platform_tag() {
    local glibc arch=${host_cpu/powerpc/ppc}
    glibc=$(newest_versions "${@:2}" | oldest_manylinux)
    if ! suits_manylinux "$1"; then
        say "warning: the wheel's CPU baseline is $1, so its tag is linux_$arch, which a package index may refuse"
    elif [[ -z $glibc ]]; then
        say "warning: the wheel needs a newer C++ runtime than any manylinux has, so its tag is linux_$arch"
    else
        echo "manylinux_${glibc/./_}_$arch"
        return
    fi
    echo "linux_$arch"
}
