# shellcheck shell=bash
# What the tests of the stand-in share. test/stand-in/README.md tells what it is.
# shellcheck source=test/helpers.bash
. "${BASH_SOURCE[0]%/*}/helpers.bash"

# mock_dependency FOLDER LIBRARY:FUNCTION... HEADER...
mock_dependency() {
    local part
    mkdir -p "$1"/{include,lib}
    for part in "${@:2}"; do
        if [[ $part == *:* ]]; then
            echo "void ${part#*:}(void) {}" | cc -shared -fPIC -x c - -o "$1/lib/lib${part%:*}.so" || return
        else
            install -D -m 644 /dev/null "$1/include/$part" || return
        fi
    done
}

# Sets $toolkit to a CUDA toolkit with nothing in it.
use_toolkit() {
    once toolkit mock_dependency . cuda:cuInit cudart:cudaFree nvidia-ml:nvmlInit cuda.h nvml.h
    toolkit=$scratch/toolkit
}

install_stand_in() {
    "$kit/configure" --with-ucx-source="$stand_in" --prefix="$PWD/prefix" "$@" && make install
}

# stand_in_built VERSION: sets $build and $prefix to an audited release build with CUDA, and $audit.
stand_in_built() {
    use_release
    use_stand_in "$1"
    use_toolkit
    once "builds/stand-in-$1" install_stand_in --with-cuda="$toolkit" --without-gda NVCC=/bin/true
    build=$scratch/builds/stand-in-$1 prefix=$scratch/builds/stand-in-$1/prefix
}

# own_stand_in [VERSION]: makes $stand_in a copy that the test may change.
own_stand_in() {
    use_stand_in "$@"
    cp -a "$stand_in" source
    stand_in=$PWD/source
}

# loaded_by PREFIX: prints the modules that load, in order of their names.
loaded_by() {
    "$1/bin/ucx_info" -d | sort | xargs
}
