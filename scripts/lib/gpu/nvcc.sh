# shellcheck shell=bash
# Tries nvcc. A COMMAND is nvcc with its flags, as shell text.
declare -g kit
. "$kit/scripts/lib/probe.sh"

# nvcc_works COMMAND: whether it is what UCX's device code needs. If not, $compiler_words says why.
nvcc_works() {
    local source='
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1202
#error UCX needs nvcc 12.2 or later
#endif
#include <cuda_runtime.h>
#if CUDART_VERSION / 1000 != __CUDACC_VER_MAJOR__
#error nvcc is of another major version than the toolkit
#endif
#include <cuda/atomic>
__global__ void kernel() {}'
    try_device_code "$1" "$source"
}

# device_api_compiles COMMAND
device_api_compiles() {
    try_device_code "$1" $'#include <ucp/api/device/ucp_device_impl.h>\n__global__ void kernel() {}'
}

# try_device_code COMMAND SOURCE. GDA's headers need at least this GPU.
try_device_code() {
    try_compiler "$1 -x cu -std=c++17 -gencode=arch=compute_80,code=compute_80 -c" "$2"
}

# Prints the lines of $compiler_words that tell most.
first_errors() {
    grep -m3 -iE 'error|fatal' <<<"$compiler_words" || head -n 3 <<<"$compiler_words"
}

# has_device_api DIRECTORY: for the directory above ucp.
has_device_api() {
    [[ -f $1/ucp/api/device/ucp_device_impl.h ]]
}

nvcc_conda_package() {
    echo cuda-nvcc
}
