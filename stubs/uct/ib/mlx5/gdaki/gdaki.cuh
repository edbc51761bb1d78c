/*
 * ucxkit's fallback for UCX's GDAKI header. It forwards to the real one
 * whenever that is usable; otherwise every operation is unsupported.
 *
 *   UCXKIT_GDAKI_STUB     is defined when the fallback is in use
 *   UCXKIT_REQUIRE_GDAKI  define it to make the fallback an error
 *   UCXKIT_STUBS_QUIET    define it to silence the warning below
 *
 * The forwarding branch has no include guard: the real header has its own.
 */
#pragma GCC system_header
#include <ucxkit_stub.h>

#undef UCXKIT_GDAKI_USABLE
#if UCXKIT_STUB_DEVICE_API && UCT_API >= (1L << 24 | 21L << 16)
#if __has_include(<infiniband/mlx5dv.h>) &&                                                        \
    __has_include(<uct/ib/mlx5/gdaki/gpunetio/device/doca_gpunetio_dev_verbs_qp.cuh>)
#define UCXKIT_GDAKI_USABLE
#endif
#elif __has_include(<doca_gpunetio_dev_verbs_qp.cuh>)
#define UCXKIT_GDAKI_USABLE
#endif

#if defined(UCXKIT_GDAKI_USABLE) && __has_include_next(<uct/ib/mlx5/gdaki/gdaki.cuh>)
#ifndef UCXKIT_STUBS_PROBE
#include_next <uct/ib/mlx5/gdaki/gdaki.cuh>
#endif
#elif !UCXKIT_STUB_DEVICE_API
#ifdef UCXKIT_REQUIRE_GDAKI
#error "UCXKIT_REQUIRE_GDAKI: this UCX has no device API; use UCX 1.20 or later"
#endif
#elif !defined(UCXKIT_GDAKI_STUB)
#define UCXKIT_GDAKI_STUB 1

#ifdef UCXKIT_REQUIRE_GDAKI
#if !__has_include_next(<uct/ib/mlx5/gdaki/gdaki.cuh>)
#error                                                                                                       \
    "UCXKIT_REQUIRE_GDAKI: uct/ib/mlx5/gdaki/gdaki.cuh is missing; build UCX with GDA, or install ucx-ib-mlx5-gda (dnf) or ucx-cuda (apt)"
#elif UCT_API < (1L << 24 | 21L << 16)
#error                                                                                                       \
    "UCXKIT_REQUIRE_GDAKI: doca_gpunetio_dev_verbs_qp.cuh is missing; add DOCA GPUNetIO's include directory"
#elif !__has_include(<infiniband/mlx5dv.h>)
#error                                                                                                       \
    "UCXKIT_REQUIRE_GDAKI: infiniband/mlx5dv.h is missing; install rdma-core-devel (dnf), libibverbs-dev (apt) or rdma-core (conda)"
#else
#error "UCXKIT_REQUIRE_GDAKI: uct/ib/mlx5/gdaki/gpunetio is missing; reinstall UCX's headers"
#endif
#elif __has_include_next(<uct/ib/mlx5/gdaki/gdaki.cuh>) && !defined(UCXKIT_STUBS_QUIET)
#if UCT_API >= (1L << 24 | 21L << 16)
#warning "UCX's GDAKI header is present but unusable without infiniband/mlx5dv.h and gpunetio/; using a stub"
#else
#warning "UCX's GDAKI header is present but unusable without DOCA GPUNetIO's headers; using a stub"
#endif
#endif

#include <uct/ib/mlx5/gdaki/gdaki_dev.h>

#ifdef __cplusplus
#include <ucs/sys/device_code.h>
#include <ucs/type/status.h>

UCXKIT_STUB_OPERATION(uct_rc_mlx5_gda_ep_put)
UCXKIT_STUB_OPERATION(uct_rc_mlx5_gda_ep_put_single)
UCXKIT_STUB_OPERATION(uct_rc_mlx5_gda_ep_put_multi)
UCXKIT_STUB_OPERATION(uct_rc_mlx5_gda_ep_put_multi_partial)
UCXKIT_STUB_OPERATION(uct_rc_mlx5_gda_ep_atomic_add)
UCXKIT_STUB_OPERATION(uct_rc_mlx5_gda_ep_check_completion)

template <ucs_device_level_t level, typename... Arguments>
UCS_F_DEVICE void uct_rc_mlx5_gda_ep_progress(const Arguments &...)
{
}
#endif
#endif
