// A kernel that uses UCX's device API (1.20 and later). It builds with or without GDAKI.
#include <cstdio>
#include <ucp/api/device/ucp_device_impl.h>

__global__ void wait_for(ucp_device_request_t *request, ucs_status_t *status)
{
    do {
        *status = ucp_device_progress_req<UCS_DEVICE_LEVEL_THREAD>(request);
    } while (*status == UCS_INPROGRESS);
}

int main()
{
#if defined(UCXKIT_GDAKI_STUB) || (defined(UCT_RC_MLX5_GDA_SUPPORTED) && !UCT_RC_MLX5_GDA_SUPPORTED)
    const char *gdaki = "unsupported";
#else
    const char *gdaki = "real";
#endif
    std::printf("GDAKI: %s; a request takes %zu bytes\n", gdaki, sizeof(ucp_device_request_t));
}
