/*
 * ucxkit's fallback for UCX's CUDA IPC header. It forwards to the real one
 * whenever that is usable; otherwise every operation is unsupported.
 *
 *   UCXKIT_CUDA_IPC_STUB     is defined when the fallback is in use
 *   UCXKIT_REQUIRE_CUDA_IPC  define it to make the fallback an error
 *   UCXKIT_STUBS_QUIET       define it to silence the warning below
 */
#pragma GCC system_header
#include <ucxkit_stub.h>

#if __has_include_next(<uct/cuda/cuda_ipc/cuda_ipc.cuh>) && __has_include(<cuda/atomic>)
#include_next <uct/cuda/cuda_ipc/cuda_ipc.cuh>
#elif !UCXKIT_STUB_DEVICE_API
#ifdef UCXKIT_REQUIRE_CUDA_IPC
#error "UCXKIT_REQUIRE_CUDA_IPC: this UCX has no device API; use UCX 1.20 or later"
#endif
#elif !defined(UCXKIT_CUDA_IPC_STUB)
#define UCXKIT_CUDA_IPC_STUB 1

#ifdef UCXKIT_REQUIRE_CUDA_IPC
#if !__has_include_next(<uct/cuda/cuda_ipc/cuda_ipc.cuh>)
#error                                                                                                       \
    "UCXKIT_REQUIRE_CUDA_IPC: uct/cuda/cuda_ipc/cuda_ipc.cuh is missing; build UCX with CUDA, or install ucx-cuda"
#else
#error "UCXKIT_REQUIRE_CUDA_IPC: cuda/atomic is missing; use nvcc, with the toolkit's CCCL (cuda-cccl)"
#endif
#elif __has_include_next(<uct/cuda/cuda_ipc/cuda_ipc.cuh>) && !defined(UCXKIT_STUBS_QUIET)
#warning "UCX's CUDA IPC header is present but unusable without <cuda/atomic>; using a stub"
#endif

#ifdef __cplusplus
#include <ucs/sys/device_code.h>
#include <ucs/type/status.h>
#include <uct/api/device/uct_device_types.h>

#if __has_include(<uct/cuda/cuda_ipc/cuda_ipc_device.h>)
#include <uct/cuda/cuda_ipc/cuda_ipc_device.h>
#elif UCT_API < (1L << 24 | 22L << 16)
/* Empty, like the real one. A macro, in case this UCX has declared the type. */
struct ucxkit_cuda_ipc_completion {};
#define uct_cuda_ipc_completion_t ucxkit_cuda_ipc_completion
#endif

UCXKIT_STUB_OPERATION(uct_cuda_ipc_ep_put)
UCXKIT_STUB_OPERATION(uct_cuda_ipc_ep_put_single)
UCXKIT_STUB_OPERATION(uct_cuda_ipc_ep_put_multi)
UCXKIT_STUB_OPERATION(uct_cuda_ipc_ep_put_multi_partial)
UCXKIT_STUB_OPERATION(uct_cuda_ipc_ep_atomic_add)

template <typename... Arguments> UCS_F_DEVICE ucs_status_t uct_cuda_ipc_ep_get_ptr(const Arguments &...)
{
    return UCS_ERR_UNSUPPORTED;
}
#endif
#endif
