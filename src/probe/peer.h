#pragma once

#include "probe/worker.h"

#include <cstdint>
#include <functional>
#include <memory>

namespace ucxkit::probe {

/// An operation that is under way, for Peer::wait(). A null one is done.
using Request = void *;

/// A send that blocks is one as Open MPI's MPI_Send makes it, for which UCX may choose another protocol.
enum class Sending { nonblocking, blocking };

/// Where the other peer is taken to be. Across the network, it is told of no way inside the node.
enum class Place { node, network };

/// A worker with an endpoint, and a window of memory that the other peer can reach.
class Peer {
public:
    /// `capacity` is the size of the buffer, and of the window.
    Peer(const std::string &transports, Threads threads, size_t capacity);
    /// `memory_type` is that of the window.
    Peer(std::shared_ptr<Context> context, Threads threads, size_t capacity, int memory_type);
    ~Peer();

    /// What the other peer gives to connect().
    std::string card(Place place = Place::node) const;
    void connect(const std::string &card);
    /// Returns false if UCX has no transport to that peer. An earlier endpoint stays open, and unused.
    bool try_to_connect(const std::string &card, bool handles_peer_errors);

    Request send(const char *data, size_t size, uint64_t tag, Sending sending = Sending::nonblocking) const;
    Request receive(char *data, size_t size, uint64_t tag) const;
    /// These two reach the start of the other peer's window.
    Request put(const char *data, size_t size) const;
    Request get(char *data, size_t size) const;
    Request flush() const;
    /// Serves the other peer meanwhile.
    void wait(Request request) const;
    /// Serves the other peer until `is_done` says so, and makes way for other processes when it is idle.
    void serve_until(const std::function<bool()> &is_done) const;

    /// If so, wait() makes way too, so that both peers can share a core.
    bool makes_way = false;
    std::vector<char> buffer;
    std::shared_ptr<Context> context;
    Worker worker;
    char *window = nullptr;
    ucp_ep *endpoint = nullptr;
    ucp_rkey *remote_key = nullptr;
    uint64_t remote_window = 0;

private:
    ucp_mem *mapping_ = nullptr;
};

} // namespace ucxkit::probe
