#pragma once

#include "probe/pair.h"
#include "probe/peer.h"
#include "tune/model.h"

#include <random>

namespace ucxkit::tune {

/// One of the two processes of a trial. Both run the same cells in the same order.
/// Each message is written before it is sent, and read and checked when it arrives, as programs do.
///
/// A cell's speed depends by up to a tenth on where UCX's structures lie in the heap, on where its
/// messages start in the queue, and on what larger messages have left behind. A setting changes all three
/// by accident, and the same way in every round. So the first two are randomised, and sizes only rise.
class Side {
public:
    /// The leader sends first, and does the puts and gets. Both sides need the same seed.
    Side(bool leads, const probe::Channel &to_other, unsigned seed);

    /// Returns the nanoseconds for one message or operation. Ask for the smaller sizes first.
    double time(const Cell &cell);

private:
    void warm_up(size_t size);
    /// Moves on to a random place in it.
    void turn_queue();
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

    probe::Request start_send(char *data, size_t size, size_t number,
                              probe::Sending sending = probe::Sending::nonblocking) const;
    probe::Request start_receive(char *data, size_t size) const;

    bool leads_;
    /// The smallest that has not been warmed up.
    size_t cold_size_ = smallest_size;
    std::minstd_rand random_;
    std::vector<std::vector<char>> litter_;
    probe::Peer peer_;
    std::vector<char> inbox_;
};

} // namespace ucxkit::tune
