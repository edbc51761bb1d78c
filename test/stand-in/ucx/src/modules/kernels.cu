// Finds GDA's headers in the source tree, whether or not GDA is built.
#include "config.h"
#include <ucp/api/device/ucp_device_impl.h>

__global__ void benchmark(int *endpoint)
{
    ucp_device_put<UCS_DEVICE_LEVEL_THREAD>(endpoint);
}
