#pragma once

#include <string>
#include <ucp/api/ucp.h>
#include <vector>

/// Set-up that the training run and the benchmark share. Their loops are their own.
namespace workload {

constexpr size_t max_message = 4UL << 20U;

/// Ends the program unless `ok`.
void require(bool ok, const char *what);
void require_ok(ucs_status_t status, const char *what);

/// A worker with one endpoint, and a window of memory that the other side can reach.
class Peer {
public:
    Peer(const char *transports, ucs_thread_mode_t threads);
    ~Peer();
    Peer(const Peer &) = delete;
    Peer &operator=(const Peer &) = delete;

    /// What the other side gives to connect().
    std::string card() const;
    void connect(const std::string &card);

    ucp_worker_h worker = nullptr;
    ucp_ep_h endpoint = nullptr;
    ucp_rkey_h remote_key = nullptr;
    uint64_t remote_window = 0;
    size_t request_size = 0;
    std::vector<char> buffer = std::vector<char>(max_message);

private:
    ucp_context_h context_ = nullptr;
    ucp_mem_h window_ = nullptr;
};

} // namespace workload
