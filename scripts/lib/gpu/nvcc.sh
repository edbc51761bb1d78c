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

# device_api_compiles COMMAND DIRECTORY: for the directory above ucp. Some faults show only in a call.
device_api_compiles() {
    local source
    source=$(print_every_call "$2")
    try_device_code "$1" "$source"
}

# print_every_call DIRECTORY: prints kernels that call each function of the device API, at each level.
# The functions and their parameters change with each version, so the header and the compiler tell them.
print_every_call() {
    local function kernel
    cat <<'SOURCE'
#include <type_traits>
#include <ucp/api/device/ucp_device_impl.h>
// The fault of nvcc 12.9 shows only with the kernel's own pointers, and with constant numbers.
template <typename Value> __device__ Value &argument(Value &value)
{ if (std::is_arithmetic<Value>::value) value = Value(); return value; }
#define CALL(kernel, function) \
    template <typename... Values> __global__ void kernel(Values... values) { function(argument(values)...); } \
    template <typename Result, typename... Parameters> void *address_of_##kernel(Result (*)(Parameters...)) \
    { return (void *)kernel<std::decay_t<Parameters>...>; } \
    void *used_##kernel = address_of_##kernel((decltype(&function))nullptr);
SOURCE
    for function in $(list_device_functions "$1"); do
        kernel=call_${function//[<>]/}
        echo "CALL($kernel, $function)"
    done | grep . || echo '#error ucxkit finds no function in ucp_device_impl.h'
}

# list_device_functions DIRECTORY. A template of anything but the level is a helper of the others.
list_device_functions() {
    local declaration name
    tr '\n' ' ' <"$1/ucp/api/device/ucp_device_impl.h" | grep -oE '(template *<[^>]*> *)?UCS_F_DEVICE[^(]* ucp_device_\w+\(' |
        while read -r declaration; do
            name=${declaration##* } name=${name%(}
            case $declaration in
            template*ucs_device_level_t*) printf '%s\n' "$name<UCS_DEVICE_LEVEL_"{THREAD,WARP,BLOCK,GRID}'>' ;;
            UCS_F_DEVICE*) echo "$name" ;;
            esac
        done
}

# Prints the flag without which nvcc 12.9 cannot compile a call of GDAKI. From 13.0, it is the toolkit's default.
device_api_flag() {
    echo -D_LIBCUDACXX_ATOMIC_UNSAFE_AUTOMATIC_STORAGE
}

# wrapper_flag WORK: prints the flag that puts our wrapper of the device API before UCX's source.
wrapper_flag() {
    echo "-I$1/device-wrapper"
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
