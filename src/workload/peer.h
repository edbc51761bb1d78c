#pragma once

#include "ucx_call.h"

#include <string>
#include <vector>

/// Set-up that the training run, the benchmark and ucx-tune share. Their loops are their own.
namespace ucxkit::workload {

constexpr size_t max_message = 4UL << 20U;

/// Ends the program unless `ok`.
void require(bool ok, const char *what);
void require_ok(ucs_status_t status, const char *what);

/// With the settings in force, but for the transports.
ucp_context_h open_context(const char *transports);

/// A worker with one endpoint, and a window of memory that the other side can reach.
class Peer {
public:
    /// `capacity` is the size of the buffer, and of the window.
    Peer(const char *transports, ucs_thread_mode_t threads, size_t capacity = max_message);
    ~Peer();
    Peer(const Peer &) = delete;
    Peer &operator=(const Peer &) = delete;

    /// What the other side gives to connect().
    std::string card() const;
    void connect(const std::string &card);
    /// Swaps cards with another process, over a socket that keeps packets apart.
    void connect_over(int channel);

    ucp_worker_h worker = nullptr;
    ucp_ep_h endpoint = nullptr;
    ucp_rkey_h remote_key = nullptr;
    uint64_t remote_window = 0;
    size_t request_size = 0;
    std::vector<char> buffer;

private:
    ucp_context_h context_ = nullptr;
    ucp_mem_h window_ = nullptr;
};

} // namespace ucxkit::workload
