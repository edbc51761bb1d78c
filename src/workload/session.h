#pragma once

#include "probe/peer.h"

#include <ucp/api/ucp.h>

namespace ucxkit::workload {

using probe::Peer;

constexpr size_t max_message = 4UL << 20U;

/// The operations of MPI and NIXL, from a sender to a receiver. With two
/// processes, each has one of them and runs the same steps.
class Session {
public:
    Session(Peer *sender, Peer *receiver);

    /// Runs every operation at every size. `weight` is the count for the smallest.
    void run(size_t weight);

private:
    /// How a request is passed and completed: each MPI has its own way.
    enum class Style { plain, callback, own_request, legacy };

    void tag_expected();
    void tag_unexpected();
    void tag_probed();
    void tag_synchronous();
    void active_messages();
    void stream();
    void put();
    void get();
    void atomics();

    void send_tagged(Peer &from, ucp_tag_t tag);
    void receive_tagged(Peer &to, ucp_tag_t tag);
    ucp_request_param_t parameters();
    void track(ucs_status_ptr_t request);
    void progress();
    void finish_requests();
    void barrier();
    void flush();
    static ucs_status_t on_message(void *self, const void *header, size_t header_size, void *data,
                                   size_t size, const ucp_am_recv_param_t *about);

    Peer *sender_;
    Peer *receiver_;
    size_t size_ = 0;
    size_t window_ = 1;
    Style style_ = Style::plain;
    std::vector<void *> pending_;
    std::vector<char> own_requests_;
    size_t own_requests_used_ = 0;
    size_t messages_received_ = 0;
    size_t messages_expected_ = 0;
    size_t streamed_ = 0;
    uint64_t fetched_ = 0;
};

} // namespace ucxkit::workload
