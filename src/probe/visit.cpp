#include "probe/visit.h"

namespace ucxkit::probe {

Visit::Visit(const Plan &plan, std::function<void()> meanwhile) : session_(plan, 1, std::move(meanwhile))
{
    for (const Order order : {Order::load, Order::open, Order::create_worker}) {
        session_.order(order);
    }
}

std::string Visit::card(Place place)
{
    return session_.order_each(Order::card, {std::string{static_cast<char>(place)}}).front();
}

Meeting Visit::meet(const std::string &card, bool leads)
{
    Meeting meeting;
    const auto note_way = [&](const std::string &endpoint) {
        const Lanes lanes = lanes_in(endpoint);
        meeting.transports = transports_in_table(endpoint, Operation::tag, false)
                                 .value_or(lanes.transports_for(Operation::tag));
        meeting.devices = lanes.devices;
    };
    try {
        const std::string endpoint =
            session_.order_each(Order::connect, {connection_to(card, leads, false)}).front();
        if (endpoint.empty()) {
            throw Failure{"finds no way to the peer", complaint_in(session_.log_of_route()), true};
        }
        note_way(endpoint);
        session_.order(Order::small_message);
        session_.order(Order::large_message);
        note_way(session_.order(Order::describe));
        const double latency = std::stod(session_.order(Order::latency));
        const std::string bandwidth = session_.order(Order::bandwidth);
        meeting.bandwidth_mb_s = std::stod(bandwidth);
        meeting.shared_core = ends_with(bandwidth, shared_core_mark);
        meeting.latency_us = latency;
        session_.order(Order::farewell);
    } catch (const Failure &failure) {
        // The peer may be gone before the end of the farewell.
        meeting.failure = meeting.latency_us ? std::nullopt : std::optional(failure);
    }
    return meeting;
}

} // namespace ucxkit::probe
