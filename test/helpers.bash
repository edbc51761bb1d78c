# shellcheck shell=bash
# What the tests share. contrib/run-tests sets UCXKIT_SCRATCH.

bats_require_minimum_version 1.5.0
scratch=${UCXKIT_SCRATCH:?run the tests through contrib/run-tests}
kit=$scratch/kit
cases=$kit/test/cases
# For builds whose speed is not at stake: they compile in half the time.
hasty='CFLAGS=-O1 -g0'
export UCX_TLS=self,sm

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# Only a user's machine may lack these; CI must have them.
require() {
    command -v "$1" >/dev/null && return
    [[ -z ${CI-} ]] || { echo "$1 is missing" && return 1; }
    skip "$1 is not installed"
}

# contains TEXT PART...: fails, and shows TEXT, unless it holds every PART.
contains() {
    local part
    for part in "${@:2}"; do
        [[ $1 == *"$part"* ]] || { printf 'expected "%s" in:\n%s\n' "$part" "$1" && return 1; }
    done
}

lacks() {
    [[ $1 != *"$2"* ]] || { printf 'did not expect "%s" in:\n%s\n' "$2" "$1" && return 1; }
}

same() {
    [[ $1 == "$2" ]] || { printf 'got      %s\nexpected %s\n' "$1" "$2" && return 1; }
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
        [[ $(<"$place.status") == 0 ]] || { echo "cannot make $place:" && tail -n 20 "$place.log" | cut -c-300 && exit 1; }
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

# conda_gcc MAJOR: sets $compilers to configure's arguments for that GCC.
conda_gcc() {
    conda_env "gcc-$1" "gcc_linux-64=$1" "gxx_linux-64=$1"
    compilers=("CC=$conda/bin/x86_64-conda-linux-gnu-gcc" "CXX=$conda/bin/x86_64-conda-linux-gnu-g++")
}

get_debian() {
    apt-get download libucx0 libucx-dev ucx-utils && for deb in *.deb; do dpkg-deb -x "$deb" root || return; done
}

# Sets $debs to a folder with Debian's own packages, and $debian to their files.
use_debian() {
    require apt-get
    once debian get_debian
    debs=$scratch/debian debian=$scratch/debian/root
}

mend() {
    "$kit/configure" --with-ucx="$1" --prefix="$PWD/prefix" "${@:2}" && make install
}

# mended VERSION [OPTION]: sets $conda, and $prefix to the stubs and metadata for it.
mended() {
    use_release
    conda_ucx "$1"
    once "builds/mended-$1${2-}" mend "$conda" "${@:2}"
    build=$scratch/builds/mended-$1${2-} prefix=$scratch/builds/mended-$1${2-}/prefix
}

make_fake() {
    cp -R "$kit/test/fake-ucx/." . && mkdir -p src/ucp/api src/ucs/arch/{x86_64,aarch64,ppc64} &&
        touch src/ucp/api/ucp.h && autoreconf --install && rm -rf autom4te.cache
}

# Sets $fake to a tiny project with the options of a newer UCX.
use_fake() {
    once fake make_fake
    fake=$scratch/fake
}

configure_fake() {
    "$kit/configure" --with-ucx-source="$fake" --disable-audit --disable-dependency-tracking "$@"
}

# pkg PREFIX OPTION...
pkg() {
    PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config "${@:2}"
}

# fact TARGET FILTER
fact() {
    "$audit" show --json "$1" | jq -rc "$2"
}

# isolated COMMAND...: runs it with no network but its own loopback.
isolated() {
    local flags=-n
    ((EUID == 0)) || flags=-rn
    unshare "$flags" sh -c 'ip link set lo up && exec "$@"' sh "$@"
}

# run_open_mpi LIBDIR, run_mpich LIBDIR: two ranks under MPI_THREAD_MULTIPLE.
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

# ping_statically PREFIX LINKER: prints the transports and the result of a program with UCX linked in.
ping_statically() {
    local flags
    read -ra flags <<<"$(pkg "$1" --static --cflags --libs ucx ucx-cma | sed -E 's/-l(uc[a-z_]*)/-l:lib\1.a/g')"
    cc -fuse-ld="$2" "$kit/examples/ping.c" -o ping "${flags[@]}" && lacks "$(ldd ping)" libuc && ./ping --list
}
