# shellcheck shell=bash
# Tries nvcc, and prints its words. A COMMAND is nvcc with its flags, as shell text.
declare -g kit
. "$kit/scripts/lib/probe.sh"

# nvcc_works COMMAND: whether it is what UCX's device code needs.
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

# Reads nvcc's words, and prints the lines that tell most.
first_errors() {
    local words
    words=$(cat)
    grep -m3 -iE 'error|fatal' <<<"$words" || head -n 3 <<<"$words"
}

# refuse_lost_kernels WISH REASON: stops if the kernels were demanded, and there is a REASON to leave them out.
refuse_lost_kernels() {
    if [[ $1 == yes && -n $2 ]]; then
        die "GPU kernels were asked for, but: $2" "Correct that, or leave them out with --disable-gpu-kernels."
    fi
}

# has_device_api DIRECTORY: for the directory above ucp.
has_device_api() {
    [[ -f $1/ucp/api/device/ucp_device_impl.h ]]
}

nvcc_conda_package() {
    echo cuda-nvcc
}
