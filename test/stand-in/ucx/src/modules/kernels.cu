// Finds GDA's headers in the source tree, whether or not GDA is built.
#include <ucp/api/device/ucp_device_impl.h>

__global__ void benchmark() {}
