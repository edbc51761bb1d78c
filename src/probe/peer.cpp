#include "probe/peer.h"

#include "probe/abi.h"

#include <cstring>

namespace ucxkit::probe {
namespace {

constexpr abi::RequestParameters plain{};
constexpr abi::RequestParameters blocking{abi::fast_completion};

/// The worker's address follows, and then the key to the window.
struct CardHeader {
    uint64_t window;
    size_t address_size;
};

} // namespace

Peer::Peer(const std::string &transports, Threads threads, size_t capacity)
    : buffer(capacity), context(transports, Features::all), worker(context, threads)
{
    abi::MapParameters parameters;
    parameters.length = capacity;
    require_ok(abi::ucp_mem_map(context.handle, &parameters, &window_), "ucp_mem_map");
}

Peer::~Peer()
{
    if (remote_key != nullptr) {
        abi::ucp_rkey_destroy(remote_key);
    }
    abi::ucp_mem_unmap(context.handle, window_);
}

std::string Peer::card() const
{
    abi::MapAttributes window;
    require_ok(abi::ucp_mem_query(window_, &window), "ucp_mem_query");
    char *key = nullptr;
    size_t key_size = 0;
    require_ok(abi::ucp_rkey_pack(context.handle, window_, &key, &key_size), "ucp_rkey_pack");
    char *address = nullptr;
    CardHeader header{reinterpret_cast<uintptr_t>(window.address), 0};
    require_ok(abi::ucp_worker_get_address(worker.handle, &address, &header.address_size),
               "ucp_worker_get_address");

    std::string card(reinterpret_cast<const char *>(&header), sizeof header);
    card.append(address, header.address_size).append(key, key_size);
    abi::ucp_worker_release_address(worker.handle, address);
    abi::ucp_rkey_buffer_release(key);
    return card;
}

void Peer::connect(const std::string &card)
{
    CardHeader header{};
    require(card.size() > sizeof header, "the exchange of addresses");
    memcpy(&header, card.data(), sizeof header);
    remote_window = header.window;
    const char *address = card.data() + sizeof header;
    abi::EndpointParameters parameters;
    parameters.address = address;
    require_ok(abi::ucp_ep_create(worker.handle, &parameters, &endpoint), "ucp_ep_create");
    require_ok(abi::ucp_ep_rkey_unpack(endpoint, address + header.address_size, &remote_key),
               "ucp_ep_rkey_unpack");
}

Request Peer::send(const char *data, size_t size, uint64_t tag, Sending sending) const
{
    return abi::ucp_tag_send_nbx(endpoint, data, size, tag,
                                 sending == Sending::blocking ? &blocking : &plain);
}

Request Peer::receive(char *data, size_t size, uint64_t tag) const
{
    constexpr uint64_t whole_tag = ~uint64_t{0};
    return abi::ucp_tag_recv_nbx(worker.handle, data, size, tag, whole_tag, &plain);
}

Request Peer::put(const char *data, size_t size) const
{
    return abi::ucp_put_nbx(endpoint, data, size, remote_window, remote_key, &plain);
}

Request Peer::get(char *data, size_t size) const
{
    return abi::ucp_get_nbx(endpoint, data, size, remote_window, remote_key, &plain);
}

Request Peer::flush() const
{
    return abi::ucp_ep_flush_nbx(endpoint, &plain);
}

void Peer::wait(Request request) const
{
    const auto number = reinterpret_cast<intptr_t>(request);
    auto status = static_cast<abi::Status>(number);
    if (number > 0 || number < abi::lowest_status) {
        while ((status = abi::ucp_request_check_status(request)) == abi::in_progress) {
            abi::ucp_worker_progress(worker.handle);
        }
        abi::ucp_request_free(request);
    }
    require_ok(status, "an operation");
}

} // namespace ucxkit::probe
