#pragma once

#include <ucs/sys/device_code.h>
#include <ucs/type/status.h>
#include <uct/api/device/uct_device_impl.h>

/* Calls each transport that the headers brought. ROCm's takes the place of CUDA's, which is the worst case.
 */
template <ucs_device_level_t level> UCS_F_DEVICE ucs_status_t ucp_device_put(int *endpoint)
{
#if UCT_RC_MLX5_GDA_SUPPORTED
    uct_rc_mlx5_gda_ep_put<level>(endpoint);
#endif
#if UCT_D2P_SUPPORTED
    uct_ib_d2p_ep_put<level>(endpoint);
#endif
#if UCT_ROCM_IPC_SUPPORTED
    return uct_rocm_ipc_ep_put<level>(endpoint);
#elif UCT_CUDA_IPC_SUPPORTED
    return uct_cuda_ipc_ep_put<level>(endpoint);
#else
    return UCS_ERR_UNSUPPORTED;
#endif
}
