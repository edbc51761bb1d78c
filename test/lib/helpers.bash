# shellcheck shell=bash
# What the tests share. contrib/run-tests sets UCXKIT_SCRATCH.

bats_require_minimum_version 1.5.0
scratch=${UCXKIT_SCRATCH:?run the tests through contrib/run-tests}
kit=$scratch/kit
cases=$kit/test/cases
# For builds whose speed is not at stake: they compile in a fraction of the time.
hasty='CFLAGS=-O0 -g0'
# Saves configure a third of its time.
known_answers=CONFIG_SITE=$kit/test/stand-in/ucx/config/known-answers.sh
export UCX_TLS=self,sm

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# fail TEXT
fail() {
    printf '%s\n' "$1"
    return 1
}

# lacking REASON: skips the test. Only a user's machine may lack things; CI must have them.
lacking() {
    if [[ -n ${CI-} ]]; then fail "$1"; else skip "$1"; fi
}

require() {
    command -v "$1" >/dev/null || lacking "$1 is not installed"
}

# For isolated, and whatever else runs unshare. Most containers forbid it.
require_namespaces() {
    local words
    words=$(isolated true 2>&1) || lacking "this user may not make namespaces ($words)"
}

# contains TEXT PART...: fails, and shows TEXT, unless it holds every PART.
contains() {
    local part
    for part in "${@:2}"; do
        [[ -n $part && $1 == *"$part"* ]] || fail "expected \"$part\" in:"$'\n'"$1" || return
    done
}

# lacks TEXT PART. A command that fails often prints nothing, so no text is a failure too.
lacks() {
    [[ -n $1 && $1 != *"$2"* ]] || fail "expected some text without \"$2\", and got:"$'\n'"$1"
}

same() {
    [[ $1 == "$2" ]] || fail "got      $1"$'\n'"expected $2"
}

# prints_nothing COMMAND...: it must also succeed.
prints_nothing() {
    local printed
    printed=$("$@") || fail "'$*' failed" || return
    [[ -z $printed ]] || fail "'$*' printed:"$'\n'"$printed"
}

# same_output COMMAND ARGUMENT OTHER: it succeeds for both arguments, and prints the same, which is something.
same_output() {
    local first second
    first=$("$1" "$2") && second=$("$1" "$3") && [[ -n $first ]] && diff <(echo "$first") <(echo "$second")
}

# all_among LINES OTHERS: each of LINES, of which there are some, is among the lines of OTHERS.
all_among() {
    [[ -n $1 ]] || fail 'there are no lines to look for' || return
    prints_nothing comm -23 <(sort -u <<<"$1") <(sort -u <<<"$2")
}

# once NAME COMMAND...: runs COMMAND in $scratch/NAME, one time for all tests.
once() {
    local place=$scratch/$1
    mkdir -p "${place%/*}"
    (
        flock 8
        if [[ ! -f $place.status ]]; then
            rm -rf "$place" && mkdir "$place" && cd "$place" || exit
            status=0
            "${@:2}" >"$place.log" 2>&1 3>&- 8>&- || status=$?
            echo "$status" >"$place.status"
        fi
        [[ $(<"$place.status") == 0 ]] || fail "cannot make $place:"$'\n'"$(tail -n 20 "$place.log" | cut -c-300)"
    ) 8>"$place.lock" >&2
}

configure_and_install() {
    "$kit/contrib/configure-$1" --prefix="$PWD/prefix" "${@:2}" && make install && make installcheck
}

# built NAME PROFILE OPTION...: sets $build and $prefix to a shared build, which passed installcheck.
built() {
    once "builds/$1" configure_and_install "${@:2}"
    build=$scratch/builds/$1 prefix=$scratch/builds/$1/prefix
}

# Sets $build, $prefix, $audit and $source. Other builds come after it, so that ccache has ucx-audit.
use_release() {
    built release release
    audit=$prefix/bin/ucx-audit source=$build/_ucx/src
}

compile_tools_as_packages_do() {
    "$kit/configure" --with-ucx="$scratch/builds/release/prefix" --disable-dependency-tracking && make programs
}

# hastily HOME COMMAND...: builds packages with that home, and without the distribution's flags, which test/matrix has.
# So ccache serves every package the same tools. It needs use_release.
hastily() {
    once builds/package-tools compile_tools_as_packages_do || return
    mkdir -p "$1"
    printf '%%build_%s %%{nil}\n' cflags cxxflags >"$1/.rpmmacros"
    HOME=$1 CFLAGS=${hasty#*=} CXXFLAGS='' CPPFLAGS='' "${@:2}"
}

# conda_env NAME ARGUMENT...: sets $conda.
conda_env() {
    require micromamba
    conda=$scratch/conda/$1/env
    once "conda/$1" flock "$scratch/conda.lock" micromamba create --yes --quiet --prefix "$conda" \
        --override-channels --channel conda-forge "${@:2}"
}

conda_ucx() {
    conda_env "$1" --no-deps "ucx=$1"
}

conda_cuda() {
    conda_env cuda-12 cuda-version=12.9 cuda-cudart-dev cuda-driver-dev cuda-nvml-dev cuda-crt-dev_linux-64
}

# conda_gcc MAJOR: sets $compilers to configure's arguments for that GCC.
conda_gcc() {
    conda_env "gcc-$1" "gcc_linux-64=$1" "gxx_linux-64=$1"
    compilers=("CC=$conda/bin/x86_64-conda-linux-gnu-gcc" "CXX=$conda/bin/x86_64-conda-linux-gnu-g++")
}

get_debian() {
    apt-get download libucx0 libucx-dev ucx-utils && for deb in *.deb; do dpkg-deb -x "$deb" root || return; done
}

# Sets $debs to a directory with Debian's own packages, and $debian to their files.
use_debian() {
    require apt-get
    once debian get_debian
    debs=$scratch/debian debian=$scratch/debian/root
}

install_overlay() {
    "$kit/configure" --with-ucx="$1" "$known_answers" --prefix="$PWD/prefix" "${@:2}" && make install
}

# use_overlay VERSION [OPTION]: sets $conda, and $prefix to the stubs and metadata for it.
use_overlay() {
    use_release
    conda_ucx "$1"
    once "builds/overlay-$1${2-}" install_overlay "$conda" "${@:2}"
    build=$scratch/builds/overlay-$1${2-} prefix=$scratch/builds/overlay-$1${2-}/prefix
}

# use_stand_in [VERSION]: sets $stand_in to the source of a small project that acts as that UCX.
use_stand_in() {
    once "stand-in-${1-1.22}" "$kit/test/stand-in/make-source" "${1-1.22}" .
    stand_in=$scratch/stand-in-${1-1.22}
}

configure_stand_in() {
    "$kit/configure" --with-ucx-source="$stand_in" "$known_answers" --disable-audit --disable-dependency-tracking "$@"
}

# get_source WORK SOURCE [SHA256]
get_source() {
    "$kit/scripts/configure/get-source" ucx_work="$1" with_ucx_source="$2" with_ucx_sha256="${3-}"
}

# pkg PREFIX OPTION...
pkg() {
    PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config "${@:2}"
}

# fact TARGET FILTER
fact() {
    "$audit" show --json "$1" | jq -rc "$2"
}

isolated() {
    "$kit/test/isolated" "$@"
}

# run_open_mpi LIBDIR, run_mpich LIBDIR: two ranks under MPI_THREAD_MULTIPLE. They need require_namespaces.
run_open_mpi() {
    mpicc.openmpi "$cases/mpi_threads.c" -o open-mpi &&
        LD_LIBRARY_PATH=$1 isolated timeout 120 mpirun.openmpi --allow-run-as-root --oversubscribe -n 2 \
            --mca pml ucx --mca pml_ucx_tls any --mca pml_ucx_devices any --mca btl self ./open-mpi </dev/null
}

run_mpich() {
    mpicc.mpich "$cases/mpi_threads.c" -o mpich &&
        contains "$(LD_LIBRARY_PATH=$1 ldd ./mpich)" "$1/libucp.so.0" &&
        LD_LIBRARY_PATH=$1 MPIR_CVAR_NOLOCAL=1 isolated timeout 120 mpirun.mpich -n 2 ./mpich </dev/null
}

# switches_in: reads config.h or 'ucx_info -b', and prints the switches as ucx-audit's JSON has them.
switches_in() {
    awk '$1 == "#define" { value[$2] = $3 }
        function flag(name) { return value[name] == 1 ? "true" : "false" }
        END { printf "[%s,%s,%s,%s,%s,%s,\"%s\"]\n", flag("ENABLE_ASSERT"), flag("ENABLE_PARAMS_CHECK"), flag("ENABLE_MT"),
            flag("ENABLE_DEBUG_DATA"), flag("ENABLE_STATS"), flag("HAVE_PROFILING"), tolower(substr(value["UCS_MAX_LOG_LEVEL"], 15)) }'
}

switches_of() {
    fact "$1" '.switches | [.assertions, .params_check, .multi_thread, .debug_data, .stats, .profiling, .max_log_level]'
}

exports_of() {
    nm -Dj --defined-only "$1"
}

# ping_statically PREFIX LINKER: prints the transports and the result of a program with UCX linked in.
ping_statically() {
    local flags
    read -ra flags <<<"$(pkg "$1" --static --cflags --libs ucx ucx-cma | sed -E 's/-l(uc[a-z_]*)/-l:lib\1.a/g')"
    cc -fuse-ld="$2" "$kit/examples/ping.c" -o ping "${flags[@]}" && lacks "$(ldd ping)" libuc && ./ping --list
}

# start_modules SYSTEM: defines "module". Debian's packages of the two exclude each other.
start_modules() {
    local conda
    conda_env "$1" "$1"
    # Lmod drops a directory that PATH has twice.
    PATH=$(tr : '\n' <<<"$PATH" | awk '!seen[$0]++' | paste -sd:)
    export HOME=$PWD
    # shellcheck source=/dev/null
    . "$(find "$conda" -path '*/init/bash' | head -n 1)"
}

# What real UCX 1.13 comes to, with the code that it bundles.
whole_licence='BSD-3-Clause AND MIT AND CC-PDDC AND (BSD-3-Clause OR Apache-2.0) AND LicenseRef-sglib'

# has_every_licence_text FILE: that of UCX 1.13, then those of khash, dlmalloc, the memcpy, inih and sglib.
has_every_licence_text() {
    contains "$(<"$1")" 'UT-Battelle' 'Attractive Chaos' 'Doug Lea' Marvell 'Ben Hoyt' 'Marian Vittek'
}

# Sets $python_tools to the directory of auditwheel and pyspdxtools. The second does not start on Python 3.15.
use_python_tools() {
    local conda
    conda_env python-tools python=3.12 auditwheel spdx-tools
    python_tools=$conda/bin
}

validate_sbom() {
    use_python_tools
    "$python_tools/pyspdxtools" --infile "$1"
}
