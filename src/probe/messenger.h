#pragma once

#include "probe/crew.h"
#include "probe/plan.h"

namespace ucxkit::probe {

/// What the parent has a process do, in this order. From `card` on, it can repeat for another endpoint.
/// A packet is the order's byte, and then its argument.
enum class Order : char {
    /// Answers with the CPU's vendor and model, on a line each.
    load,
    /// Answers with the kinds of GPU memory on one line, and then with UCX's description of the context.
    open,
    create_worker,
    /// Takes the byte of a Place, and answers with the card for a peer there.
    card,
    /// Takes connection_to(). Answers as `describe`, or with nothing if the peer is unreachable.
    connect,
    small_message,
    large_message,
    put,
    get,
    /// Answers with UCX's description of the endpoint.
    describe,
    /// These two answer with a number: microseconds one way, and MB/s.
    latency,
    bandwidth,
    /// Once it is done, the peer needs nothing more of this process.
    farewell
};

/// `leads` must be true for just one of the two peers.
std::string connection_to(const std::string &card, bool leads, bool handles_peer_errors);

/// Follows the bandwidth if the process had to share its core meanwhile.
constexpr const char *shared_core_mark = " on a shared core";

/// Stands in the log before each connection.
constexpr const char *route_mark = "the next route\n";

/// The work of such a process. The first character of each answer only keeps it from being empty.
void serve_orders(const Plan &plan, const Channel &to_parent);

} // namespace ucxkit::probe
