// Every device call of UCX 1.20 or 1.22, at every level.
#include <ucp/api/device/ucp_device_impl.h>
#include <uct/api/version.h>

#if UCT_API < UCT_VERSION(1, 21)
static_assert(sizeof(ucp_device_request_t) == 32, "the layout that the real GDAKI header gives");

template <ucs_device_level_t level> __device__ int send(void *list, ucp_device_request_t *request)
{
    const auto handle = static_cast<ucp_device_mem_list_handle_h>(list);
    const unsigned indices[] = {0};
    const size_t sizes[] = {8};
    return ucp_device_put_single<level>(handle, 0, 0, 0, 8, 0, 0, request) +
           ucp_device_counter_inc<level>(handle, 0, 1, 0, 0, 0, request) +
           ucp_device_put_multi<level>(handle, 1, 0, 0, request) +
           ucp_device_put_multi_partial<level>(handle, indices, 1, sizes, sizes, sizes, 0, 1, 0, 0, 0,
                                               request);
}
#else
template <ucs_device_level_t level> __device__ int send(void *list, ucp_device_request_t *request)
{
    const auto remote = static_cast<ucp_device_remote_mem_list_h>(list);
    void *address = nullptr;
    return ucp_device_put<level>(static_cast<ucp_device_local_mem_list_h>(list), 0, 0, remote, 0, 0, 8, 0, 0,
                                 request) +
           ucp_device_counter_inc<level>(1, remote, 0, 0, 0, 0, request) +
           ucp_device_get_ptr(remote, 0, &address);
}
#endif

template <ucs_device_level_t level>
__global__ void use(void *list, ucp_device_request_t *request, uint64_t *counter)
{
    const int sum = send<level>(list, request) + ucp_device_progress_req<level>(request);
    ucp_device_counter_write<level>(counter, ucp_device_counter_read<level>(counter) + sum);
}

template __global__ void use<UCS_DEVICE_LEVEL_THREAD>(void *, ucp_device_request_t *, uint64_t *);
template __global__ void use<UCS_DEVICE_LEVEL_WARP>(void *, ucp_device_request_t *, uint64_t *);
template __global__ void use<UCS_DEVICE_LEVEL_BLOCK>(void *, ucp_device_request_t *, uint64_t *);
template __global__ void use<UCS_DEVICE_LEVEL_GRID>(void *, ucp_device_request_t *, uint64_t *);
