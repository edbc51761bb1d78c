#include "probe/peer.h"

#include "probe/abi.h"

#include <cstring>
#include <thread>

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
    : Peer(std::make_shared<Context>(transports, Features::all), threads, capacity, abi::host_memory)
{
}

Peer::Peer(std::shared_ptr<Context> context, Threads threads, size_t capacity, int memory_type)
    : buffer(capacity), context(std::move(context)), worker(*this->context, threads)
{
    abi::MapParameters parameters;
    parameters.length = capacity;
    parameters.memory_type = memory_type;
    require_ok(abi::ucp_mem_map(this->context->handle, &parameters, &mapping_), "ucp_mem_map");
    abi::MapAttributes attributes;
    require_ok(abi::ucp_mem_query(mapping_, &attributes), "ucp_mem_query");
    window = static_cast<char *>(attributes.address);
}

Peer::~Peer()
{
    if (remote_key != nullptr) {
        abi::ucp_rkey_destroy(remote_key);
    }
    abi::ucp_mem_unmap(context->handle, mapping_);
}

std::string Peer::card(Place place) const
{
    char *key = nullptr;
    size_t key_size = 0;
    require_ok(abi::ucp_rkey_pack(context->handle, mapping_, &key, &key_size), "ucp_rkey_pack");
    abi::WorkerAttributes attributes;
    attributes.address_flags = place == Place::network ? abi::network_only : 0;
    require_ok(abi::ucp_worker_query(worker.handle, &attributes), "ucp_worker_query");

    const CardHeader header{reinterpret_cast<uintptr_t>(window), attributes.address_size};
    std::string card(reinterpret_cast<const char *>(&header), sizeof header);
    card.append(attributes.address, header.address_size).append(key, key_size);
    abi::ucp_worker_release_address(worker.handle, attributes.address);
    abi::ucp_rkey_buffer_release(key);
    return card;
}

void Peer::connect(const std::string &card)
{
    require_ok(try_to_connect(card, false) ? 0 : abi::unreachable, "ucp_ep_create");
}

bool Peer::try_to_connect(const std::string &card, bool handles_peer_errors)
{
    CardHeader header{};
    require(card.size() > sizeof header, "the exchange of addresses");
    memcpy(&header, card.data(), sizeof header);
    const char *address = card.data() + sizeof header;
    abi::EndpointParameters parameters;
    parameters.address = address;
    parameters.error_mode = handles_peer_errors ? abi::peer_error_handling : 0;
    const abi::Status status = abi::ucp_ep_create(worker.handle, &parameters, &endpoint);
    if (status == abi::unreachable) {
        return false;
    }
    require_ok(status, "ucp_ep_create");
    if (remote_key != nullptr) {
        abi::ucp_rkey_destroy(remote_key);
    }
    remote_window = header.window;
    require_ok(abi::ucp_ep_rkey_unpack(endpoint, address + header.address_size, &remote_key),
               "ucp_ep_rkey_unpack");
    return true;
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
        if (makes_way) {
            serve_until([&] { return abi::ucp_request_check_status(request) != abi::in_progress; });
        }
        while ((status = abi::ucp_request_check_status(request)) == abi::in_progress) {
            abi::ucp_worker_progress(worker.handle);
        }
        abi::ucp_request_free(request);
    }
    require_ok(status, "the operation");
}

void Peer::serve_until(const std::function<bool()> &is_done) const
{
    using namespace std::chrono;
    auto last_event = steady_clock::now();
    while (!is_done()) {
        if (abi::ucp_worker_progress(worker.handle) != 0) {
            last_event = steady_clock::now();
            continue;
        }
        // Each way of waiting adds little to the time that has passed, so it does not spoil a measurement.
        const auto idle = steady_clock::now() - last_event;
        if (idle > milliseconds(1)) {
            std::this_thread::sleep_for(std::min<nanoseconds>(idle / 16, milliseconds(5)));
        } else if (idle > microseconds(10)) {
            std::this_thread::yield();
        }
    }
}

} // namespace ucxkit::probe
