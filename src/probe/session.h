#pragma once

#include "probe/messenger.h"
#include "probe/ucx_text.h"

namespace ucxkit::probe {

/// One or two messengers, from the parent's side. An order that they do not carry out throws Failure.
class Session {
public:
    /// `meanwhile` is called several times a second while an order takes long.
    Session(
        const Plan &plan, size_t count, std::function<void()> meanwhile = [] {});

    /// Gives each process its argument, and returns the answer of each.
    Strings order_each(Order order, const Strings &arguments);
    /// Returns the first process's answer.
    std::string order(Order order) { return order_each(order, Strings(count_)).front(); }

    /// These two are of the first process. The second starts with its last Order::card.
    std::string log() const { return crew_.output(); }
    std::string log_of_route() const;

private:
    size_t count_;
    std::chrono::seconds limit_;
    std::function<void()> meanwhile_;
    Crew crew_;
};

} // namespace ucxkit::probe
