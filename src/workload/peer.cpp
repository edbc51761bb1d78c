#include "peer.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <unistd.h>

namespace ucxkit::workload {
namespace {

struct CardHeader {
    uint64_t window;
    size_t address_size;
};

} // namespace

void require(bool ok, const char *what)
{
    if (!ok) {
        fprintf(stderr, "error: %s failed\n", what);
        _Exit(1);
    }
}

void require_ok(ucs_status_t status, const char *what)
{
    if (status != UCS_OK) {
        fprintf(stderr, "error: %s: %s\n", what, UCX_CALL(ucs_status_string)(status));
        _Exit(1);
    }
}

void *find_in_ucx(const char *name)
{
    void *function = dlsym(RTLD_DEFAULT, name);
    require(function != nullptr, (std::string("finding ") + name).c_str());
    return function;
}

ucp_context_h open_context(const char *transports)
{
    ucp_config_t *config = nullptr;
    require_ok(UCX_CALL(ucp_config_read)(nullptr, nullptr, &config), "ucp_config_read");
    require_ok(UCX_CALL(ucp_config_modify)(config, "TLS", transports), "choosing the transports");
    ucp_params_t params{};
    params.field_mask = UCP_PARAM_FIELD_FEATURES;
    params.features = UCP_FEATURE_TAG | UCP_FEATURE_AM | UCP_FEATURE_STREAM | UCP_FEATURE_RMA |
                      UCP_FEATURE_AMO32 | UCP_FEATURE_AMO64;
    ucp_context_h context = nullptr;
    // ucp_init() would claim the version of the headers, of which an older UCX warns.
    require_ok(UCX_CALL(ucp_init_version)(1, 12, &params, config, &context), "ucp_init");
    UCX_CALL(ucp_config_release)(config);
    return context;
}

Peer::Peer(const char *transports, ucs_thread_mode_t threads, size_t capacity)
    : buffer(capacity), context_(open_context(transports))
{
    ucp_context_attr_t attributes{};
    attributes.field_mask = UCP_ATTR_FIELD_REQUEST_SIZE;
    require_ok(UCX_CALL(ucp_context_query)(context_, &attributes), "ucp_context_query");
    request_size = attributes.request_size;

    ucp_worker_params_t worker_params{};
    worker_params.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE;
    worker_params.thread_mode = threads;
    require_ok(UCX_CALL(ucp_worker_create)(context_, &worker_params, &worker), "ucp_worker_create");

    ucp_mem_map_params_t map{};
    map.field_mask = UCP_MEM_MAP_PARAM_FIELD_LENGTH | UCP_MEM_MAP_PARAM_FIELD_FLAGS;
    map.length = capacity;
    map.flags = UCP_MEM_MAP_ALLOCATE;
    require_ok(UCX_CALL(ucp_mem_map)(context_, &map, &window_), "ucp_mem_map");
}

Peer::~Peer()
{
    if (remote_key != nullptr) {
        UCX_CALL(ucp_rkey_destroy)(remote_key);
    }
    UCX_CALL(ucp_worker_destroy)(worker);
    UCX_CALL(ucp_mem_unmap)(context_, window_);
    UCX_CALL(ucp_cleanup)(context_);
}

std::string Peer::card() const
{
    ucp_mem_attr_t window{};
    window.field_mask = UCP_MEM_ATTR_FIELD_ADDRESS;
    require_ok(UCX_CALL(ucp_mem_query)(window_, &window), "ucp_mem_query");
    CardHeader header{reinterpret_cast<uintptr_t>(window.address), 0};
    ucp_address_t *address = nullptr;
    void *key = nullptr;
    size_t key_size = 0;
    require_ok(UCX_CALL(ucp_worker_get_address)(worker, &address, &header.address_size),
               "ucp_worker_get_address");
    require_ok(UCX_CALL(ucp_rkey_pack)(context_, window_, &key, &key_size), "ucp_rkey_pack");

    std::string card(reinterpret_cast<const char *>(&header), sizeof header);
    card.append(reinterpret_cast<const char *>(address), header.address_size);
    card.append(static_cast<const char *>(key), key_size);
    UCX_CALL(ucp_worker_release_address)(worker, address);
    UCX_CALL(ucp_rkey_buffer_release)(key);
    return card;
}

void Peer::connect(const std::string &card)
{
    CardHeader header{};
    memcpy(&header, card.data(), sizeof header);
    remote_window = header.window;
    ucp_ep_params_t params{};
    params.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS;
    params.address = reinterpret_cast<const ucp_address_t *>(card.data() + sizeof header);
    require_ok(UCX_CALL(ucp_ep_create)(worker, &params, &endpoint), "ucp_ep_create");
    require_ok(UCX_CALL(ucp_ep_rkey_unpack)(endpoint, card.data() + sizeof header + header.address_size,
                                            &remote_key),
               "ucp_ep_rkey_unpack");
}

void Peer::connect_over(int channel)
{
    const std::string ours = card();
    std::string theirs(1U << 16U, '\0');
    require(write(channel, ours.data(), ours.size()) > 0 && read(channel, theirs.data(), theirs.size()) > 0,
            "the exchange of addresses");
    connect(theirs);
}

} // namespace ucxkit::workload
