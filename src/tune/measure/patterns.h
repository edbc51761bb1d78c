#pragma once

#include "../../workload/peer.h"
#include "../model.h"

namespace tune {

/// One of the two processes of a trial. Both run the same cells in the same order.
/// Each message is written before it is sent, and read and checked when it arrives, as programs do.
class Side {
public:
    /// The leader sends first, and does the puts and gets.
    Side(bool leads, int channel_to_other);

    /// Returns the nanoseconds for one message or operation.
    double time(const Cell &cell);

private:
    /// Each sends a message that the other is not yet waiting for.
    void arrive_early(size_t size);
    void run(const Cell &cell, size_t count);
    void ping_pong(size_t size, size_t count);
    void send_stream(size_t size, size_t count);
    void receive_stream(size_t size, size_t count);
    void both_ways(size_t size, size_t count);
    void put(size_t size, size_t count);
    void get(size_t size, size_t count);
    /// Returns when both sides have come here, and serves the other one's operations meanwhile.
    void meet();

    void *start_send(char *data, size_t size, size_t number, const ucp_request_param_t &options) const;
    void *start_receive(char *data, size_t size) const;
    void wait(void *request) const;

    bool leads_;
    bool is_fresh_ = true;
    workload::Peer peer_;
    std::vector<char> inbox_;
};

} // namespace tune
