// It compiles only if what src/probe declares of UCX agrees with UCX's headers.
#include "probe/abi.h"

#include <cstddef>
#include <ucp/api/ucp.h>

using namespace ucxkit::probe::abi;

#define SAME_FIELD(Ours, ours, Theirs, theirs)                                                               \
    static_assert(offsetof(Ours, ours) == offsetof(Theirs, theirs) &&                                        \
                  sizeof(Ours::ours) == sizeof(Theirs::theirs) && sizeof(Ours) >= sizeof(Theirs))

SAME_FIELD(ContextParameters, features, ucp_params_t, features);
SAME_FIELD(ContextAttributes, request_size, ucp_context_attr_t, request_size);
SAME_FIELD(ContextAttributes, memory_types, ucp_context_attr_t, memory_types);
SAME_FIELD(WorkerParameters, thread_mode, ucp_worker_params_t, thread_mode);
SAME_FIELD(MapParameters, length, ucp_mem_map_params_t, length);
SAME_FIELD(MapParameters, flags, ucp_mem_map_params_t, flags);
SAME_FIELD(MapParameters, memory_type, ucp_mem_map_params_t, memory_type);
SAME_FIELD(WorkerAttributes, address_flags, ucp_worker_attr_t, address_flags);
SAME_FIELD(WorkerAttributes, address_size, ucp_worker_attr_t, address_length);
SAME_FIELD(EndpointParameters, error_mode, ucp_ep_params_t, err_mode);
SAME_FIELD(MapAttributes, address, ucp_mem_attr_t, address);
SAME_FIELD(RequestParameters, mask, ucp_request_param_t, op_attr_mask);

static_assert(ContextAttributes().mask == (UCP_ATTR_FIELD_REQUEST_SIZE | UCP_ATTR_FIELD_MEMORY_TYPES));
static_assert(WorkerParameters().mask == UCP_WORKER_PARAM_FIELD_THREAD_MODE);
static_assert(MapParameters().mask == (UCP_MEM_MAP_PARAM_FIELD_LENGTH | UCP_MEM_MAP_PARAM_FIELD_FLAGS |
                                       UCP_MEM_MAP_PARAM_FIELD_MEMORY_TYPE));
static_assert(WorkerAttributes().mask ==
              (UCP_WORKER_ATTR_FIELD_ADDRESS | UCP_WORKER_ATTR_FIELD_ADDRESS_FLAGS));
static_assert(EndpointParameters().mask ==
              (UCP_EP_PARAM_FIELD_REMOTE_ADDRESS | UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE));
static_assert(network_only == UCP_WORKER_ADDRESS_FLAG_NET_ONLY &&
              peer_error_handling == UCP_ERR_HANDLING_MODE_PEER);
static_assert(message_features == (UCP_FEATURE_TAG | UCP_FEATURE_RMA) && unreachable == UCS_ERR_UNREACHABLE);
static_assert(cuda_memory == UCS_MEMORY_TYPE_CUDA && rocm_memory == UCS_MEMORY_TYPE_ROCM);
static_assert(MapParameters().flags == UCP_MEM_MAP_ALLOCATE);
static_assert(all_features == (UCP_FEATURE_TAG | UCP_FEATURE_RMA | UCP_FEATURE_AMO32 | UCP_FEATURE_AMO64 |
                               UCP_FEATURE_STREAM | UCP_FEATURE_AM));
static_assert(host_memory == UCS_MEMORY_TYPE_HOST && fast_completion == UCP_OP_ATTR_FLAG_FAST_CMPL);
static_assert(single_thread == UCS_THREAD_MODE_SINGLE && multi_thread == UCS_THREAD_MODE_MULTI);
static_assert(sizeof(Status) == sizeof(ucs_status_t) && lowest_status == UCS_ERR_LAST);
