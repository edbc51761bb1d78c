#include "probe/gpu.h"

#include "probe/abi.h"

#include <dlfcn.h>

namespace ucxkit::probe {
namespace {

template <typename... Arguments> auto function_in(const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_LAZY);
    void *function = handle == nullptr ? nullptr : dlsym(handle, name);
    require(function != nullptr, (std::string("finding ") + name + " in " + library).c_str());
    return reinterpret_cast<int (*)(Arguments...)>(function);
}

constexpr const char *cuda_driver = "libcuda.so.1";

template <typename... Arguments> void call_cuda(const char *name, Arguments... arguments)
{
    require(function_in<Arguments...>(cuda_driver, name)(arguments...) == 0, name);
}

/// A copy to the GPU may return before it is done.
int copy_with_cuda(void *to, const void *from, size_t size)
{
    call_cuda("cuMemcpy", to, from, size);
    call_cuda("cuCtxSynchronize");
    return 0;
}

} // namespace

Strings gpu_memories_of(const Context &context)
{
    Strings names;
    if (context.has_memory(abi::cuda_memory)) {
        names.emplace_back("cuda");
    }
    if (context.has_memory(abi::rocm_memory)) {
        names.emplace_back("rocm");
    }
    return names;
}

Gpu open_gpu(const std::string &memory)
{
    if (memory == "rocm") {
        return {abi::rocm_memory,
                function_in<void *, const void *, size_t>("libhsa-runtime64.so.1", "hsa_memory_copy")};
    }
    int device = 0;
    void *context = nullptr;
    call_cuda("cuInit", 0U);
    call_cuda("cuDeviceGet", &device, 0);
    call_cuda("cuDevicePrimaryCtxRetain", &context, device);
    call_cuda("cuCtxSetCurrent", context);
    return {abi::cuda_memory, copy_with_cuda};
}

} // namespace ucxkit::probe
