#pragma once

#include "probe/worker.h"

#include <cstdint>

namespace ucxkit::probe {

/// An operation that is under way, for Peer::wait(). A null one is done.
using Request = void *;

/// A send that blocks is one as Open MPI's MPI_Send makes it, for which UCX may choose another protocol.
enum class Sending { nonblocking, blocking };

/// A worker with one endpoint, and a window of memory that the other peer can reach.
class Peer {
public:
    /// `capacity` is the size of the buffer, and of the window.
    Peer(const std::string &transports, Threads threads, size_t capacity);
    ~Peer();

    /// What the other peer gives to connect().
    std::string card() const;
    void connect(const std::string &card);

    Request send(const char *data, size_t size, uint64_t tag, Sending sending = Sending::nonblocking) const;
    Request receive(char *data, size_t size, uint64_t tag) const;
    /// These two reach the start of the other peer's window.
    Request put(const char *data, size_t size) const;
    Request get(char *data, size_t size) const;
    Request flush() const;
    /// Spins, and serves the other peer meanwhile.
    void wait(Request request) const;

    std::vector<char> buffer;
    Context context;
    Worker worker;
    ucp_ep *endpoint = nullptr;
    ucp_rkey *remote_key = nullptr;
    uint64_t remote_window = 0;

private:
    ucp_mem *window_ = nullptr;
};

} // namespace ucxkit::probe
