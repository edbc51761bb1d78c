#pragma once

#include "probe/pair.h"
#include "probe/trial.h"

namespace ucxkit::probe {

/// What the parent has both processes of a trial do, in this order. From `connect` on, it repeats for each
/// route.
enum class Order {
    /// Answers with the CPU's vendor and model, on a line each.
    load,
    /// Answers with the kinds of GPU memory on one line, and then with UCX's description of the context.
    open,
    create_worker,
    /// Answers with `describe`'s answer, or with nothing if the route is unreachable.
    connect,
    small_message,
    large_message,
    put,
    get,
    /// Answers with UCX's description of the endpoint.
    describe
};

/// Stands in the log before each connection.
constexpr const char *route_mark = "the next route\n";

/// The packet for an order. `route` is a place in Plan::routes.
std::string packet_for(Order order, size_t route);

/// The work of one of those processes. The first character of each answer only keeps it from being empty.
void serve_orders(const Plan &plan, const Pair::Member &member);

} // namespace ucxkit::probe
