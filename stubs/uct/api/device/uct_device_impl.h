/*
 * ucxkit's wrapper of UCX's device API. UCX takes each transport whose header it finds, whatever
 * the compiler, and drops the others in silence. This gives each compiler its own GPU's
 * transports, and tells of those that are missing, with the same macros as the fallback headers.
 *
 * It has no include guard: the real header has its own.
 */
#pragma GCC system_header

/* nvcc 12.9 fails on GDAKI's atomics without it. It must precede <cuda/atomic>, so ucx.pc has it too. */
#if __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ == 9 &&                                               \
    !defined(_LIBCUDACXX_ATOMIC_UNSAFE_AUTOMATIC_STORAGE)
#define _LIBCUDACXX_ATOMIC_UNSAFE_AUTOMATIC_STORAGE
#endif

/* UCX 1.23 takes ROCm's header if HAVE_ROCM is defined, or if HAVE_CONFIG_H is not. Only HIP compiles it. */
#pragma push_macro("HAVE_CONFIG_H")
#pragma push_macro("HAVE_CUDA")
#pragma push_macro("HAVE_ROCM")
#if __has_include(<uct/rocm/ipc/rocm_ipc.h>)
#undef HAVE_ROCM
#ifdef __HIP__
#define HAVE_ROCM 1
#elif !defined(HAVE_CONFIG_H)
#define HAVE_CONFIG_H 1
/* With that, UCX expects its config.h to tell of CUDA too. */
#if __has_include(<uct/cuda/cuda_ipc/cuda_ipc.cuh>) && __has_include(<cuda/atomic>) && !defined(HAVE_CUDA)
#define HAVE_CUDA 1
#endif
#endif
#endif

/* HIP cannot compile CUDA's transports. Their include guards keep them out, and UCX's calls of them get
 * these. */
#if defined(__HIP__) && __has_include(<uct/rocm/ipc/rocm_ipc.h>) && !defined(UCXKIT_HIP_OPERATION)
#define UCT_GDAKI_CUH_H
#define UCT_D2P_CUH_
#define UCT_CUDA_IPC_CUH
#include <ucs/sys/device_code.h>
#include <ucs/type/status.h>
#if __has_include(<uct/ib/mlx5/gdaki/gdaki_dev.h>)
#include <uct/ib/mlx5/gdaki/gdaki_dev.h>
#endif

#define UCXKIT_HIP_OPERATION(name)                                                                           \
    template <ucs_device_level_t level = UCS_DEVICE_LEVEL_THREAD, typename... Arguments>                     \
    UCS_F_DEVICE ucs_status_t name(const Arguments &...)                                                     \
    {                                                                                                        \
        return UCS_ERR_UNSUPPORTED;                                                                          \
    }

UCXKIT_HIP_OPERATION(uct_rc_mlx5_gda_ep_put)
UCXKIT_HIP_OPERATION(uct_rc_mlx5_gda_ep_atomic_add)
UCXKIT_HIP_OPERATION(uct_rc_mlx5_gda_ep_progress)
UCXKIT_HIP_OPERATION(uct_rc_mlx5_gda_ep_check_completion)
UCXKIT_HIP_OPERATION(uct_ib_d2p_ep_put)
UCXKIT_HIP_OPERATION(uct_ib_d2p_ep_atomic_add)
UCXKIT_HIP_OPERATION(uct_ib_d2p_ep_check_completion)
UCXKIT_HIP_OPERATION(uct_cuda_ipc_ep_put)
UCXKIT_HIP_OPERATION(uct_cuda_ipc_ep_atomic_add)
UCXKIT_HIP_OPERATION(uct_cuda_ipc_ep_get_ptr)
#endif

#include_next <uct/api/device/uct_device_impl.h>

#pragma pop_macro("HAVE_ROCM")
#pragma pop_macro("HAVE_CUDA")
#pragma pop_macro("HAVE_CONFIG_H")

#ifdef UCXKIT_HIP_OPERATION
#undef UCT_RC_MLX5_GDA_SUPPORTED
#undef UCT_D2P_SUPPORTED
#undef UCT_CUDA_IPC_SUPPORTED
#define UCT_RC_MLX5_GDA_SUPPORTED 0
#define UCT_D2P_SUPPORTED 0
#define UCT_CUDA_IPC_SUPPORTED 0
#endif

/* A UCX that does not define these two includes the fallback headers, which speak for themselves. */
#if defined(UCT_RC_MLX5_GDA_SUPPORTED) && !UCT_RC_MLX5_GDA_SUPPORTED && !defined(UCXKIT_GDAKI_STUB)
#define UCXKIT_GDAKI_STUB 1
#ifdef UCXKIT_REQUIRE_GDAKI
#if !__has_include(<uct/ib/mlx5/gdaki/gdaki.cuh>)
#error                                                                                                       \
    "UCXKIT_REQUIRE_GDAKI: uct/ib/mlx5/gdaki/gdaki.cuh is missing; build UCX with GDA, or install ucx-ib-mlx5-gda (dnf) or ucx-cuda (apt)"
#elif !__has_include(<infiniband/mlx5dv.h>)
#error                                                                                                       \
    "UCXKIT_REQUIRE_GDAKI: infiniband/mlx5dv.h is missing; install rdma-core-devel (dnf), libibverbs-dev (apt) or rdma-core (conda)"
#else
#error "UCXKIT_REQUIRE_GDAKI: GDAKI is not for this compiler; use nvcc"
#endif
#elif __has_include(                                                                                         \
    <uct/ib/mlx5/gdaki/gdaki.cuh>) && !__has_include(<infiniband/mlx5dv.h>) && !defined(__HIP__) && !defined(UCXKIT_STUBS_QUIET)
#warning                                                                                                     \
    "UCX's GDAKI header is present but unusable without infiniband/mlx5dv.h; its operations are unsupported"
#endif
#endif

#if defined(UCT_CUDA_IPC_SUPPORTED) && !UCT_CUDA_IPC_SUPPORTED && !defined(UCXKIT_CUDA_IPC_STUB)
#define UCXKIT_CUDA_IPC_STUB 1
#ifdef UCXKIT_REQUIRE_CUDA_IPC
#if !__has_include(<uct/cuda/cuda_ipc/cuda_ipc.cuh>)
#error                                                                                                       \
    "UCXKIT_REQUIRE_CUDA_IPC: uct/cuda/cuda_ipc/cuda_ipc.cuh is missing; build UCX with CUDA, or install ucx-cuda"
#elif !__has_include(<cuda/atomic>)
#error "UCXKIT_REQUIRE_CUDA_IPC: cuda/atomic is missing; use nvcc, with the toolkit's CCCL (cuda-cccl)"
#else
#error "UCXKIT_REQUIRE_CUDA_IPC: CUDA IPC is not for this compiler; use nvcc"
#endif
#endif
#endif
