# shellcheck shell=bash disable=SC2154 # bats' run sets $output.
# What must hold for any wheel. Each function works in the current directory.
# shellcheck source=test/lib/gpu-packages.bash
. "${BASH_SOURCE[0]%/*}/gpu-packages.bash"

make_conda_wheel() {
    "$kit/configure" --with-ucx="$conda" && NVCC=false make wheel CUDA_HOME="${cudart%/lib/*}" WHEEL_NAME=libucx-cu13
}

# Sets $wheel to one of conda-forge's 1.22.0, $build, $conda, and $cudart to the CUDA runtime for it.
use_conda_wheel() {
    use_release
    conda_env cudart-13 --no-deps cuda-cudart_linux-64=13.0
    cudart=$conda/targets/x86_64-linux/lib/libcudart.so.13
    conda_env 1.22.0-whole ucx=1.22.0
    once builds/conda-wheel make_conda_wheel
    build=$scratch/builds/conda-wheel wheel=$(echo "$scratch"/builds/conda-wheel/packages/*.whl)
}

# install_wheel WHEEL: into a new virtual environment, offline. Sets $python, and $site to the package's directory.
install_wheel() {
    /usr/bin/python3 -m venv venv
    find venv | sort >files-before
    venv/bin/pip install --quiet --no-index "$1"
    python=$PWD/venv/bin/python
    site=$("$python" -m libucx)
}

# mapped_in OUTPUT: prints the libraries of UCX that send_by_ctypes.py has listed.
mapped_in() {
    sed -n 's,^mapped \(.*/libuc[mspt][^/]*\)$,\1,p' <<<"$1"
}

# sends_from_the_wheel_alone [VARIABLE=VALUE...]
sends_from_the_wheel_alone() {
    local mapped
    run -0 env "$@" "$python" "$cases/send_by_ctypes.py"
    contains "$output" 'received through the wheel'
    mapped=$(mapped_in "$output")
    contains "$mapped" "$site/lib/libucp.so.0" "$site/lib/libucm.so.0" "$site/lib/ucx/libuct_cma.so.0"
    run -1 grep -v "^$site/" <<<"$mapped"
    prints_nothing uniq -d <(grep -oE 'libuc[a-z0-9_]*\.so' <<<"$mapped" | sort)
}

# Debian's UCX is on this machine, for Open MPI's sake.
works_beside_other_ucx() {
    [[ -f /usr/lib/$(uname -m)-linux-gnu/libucp.so.0 ]]
    sends_from_the_wheel_alone
    sends_from_the_wheel_alone "LD_LIBRARY_PATH=/usr/lib/$(uname -m)-linux-gnu"
}

# loads_cuda_with_only_the_driver RUNTIME: the wheel has that file, unchanged as its licence demands.
loads_cuda_with_only_the_driver() {
    mock_drivers "$site/lib"
    rm drivers/libcudart.*
    run -0 env LD_LIBRARY_PATH="$PWD/drivers" "$python" "$cases/send_by_ctypes.py"
    contains "$output" "$site"/lib/ucx/libuc{m,t}_cuda.so.0 "$site/lib/${1##*/}"
    cmp "$1" "$site/lib/${1##*/}"
    contains "$(cat "$site"*.dist-info/licenses/libcudart)" 'End User License Agreement'
}

serves_as_a_prefix() {
    local flags
    run -0 env LD_DEBUG=libs venv/bin/ucx_info -v
    contains "$output" "calling init: $site/bin/../lib/libucs.so.0" 'onfigured with'
    read -ra flags < <(pkg "$site" --cflags --libs ucx)
    cc "$kit/examples/ping.c" -o ping "${flags[@]}" -Wl,-rpath,"$site/lib"
    contains "$(./ping)" 'all intact'
    "$audit" which --expect "$site" ./ping
    # This is how scikit-build-core follows the entry point.
    cmake -S "$kit/examples/cmake" -B cmake -DCMAKE_PREFIX_PATH="$("$python" -c 'from importlib import metadata, resources
print(resources.files(metadata.entry_points(group="cmake.prefix")["libucx"].load()))')"
    cmake --build cmake
    contains "$(cmake/ping)" 'all intact'
    "$audit" which --expect "$site" cmake/ping
}

uninstalls_whole() {
    venv/bin/pip uninstall --quiet --yes "$1"
    find venv | sort | diff files-before -
}

# satisfies_the_standard_tools WHEEL
satisfies_the_standard_tools() {
    local tag=${1##*-} host_libraries
    use_python_tools
    # It checks each file against RECORD.
    /usr/bin/python3 -m wheel unpack --dest unpacked "$1"
    validate_sbom unpacked/*/*.dist-info/sboms/sbom.spdx.json
    host_libraries=(--exclude=lib{ib*,mlx5,efa,rdmacm,cuda,nvidia-ml}.so.*)
    "$python_tools/auditwheel" repair --plat "${tag%.whl}" "${host_libraries[@]}" --wheel-dir repaired "$1"
    # It would add an older tag if that were true too, and a directory for any library that is missing.
    same "$(basename repaired/*.whl)" "${1##*/}"
    run -0 bsdtar -tf repaired/*.whl
    lacks "$output" .libs/
}
