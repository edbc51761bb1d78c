#pragma once

#include "probe/session.h"

namespace ucxkit::probe {

/// What one pair of ranks found.
struct Meeting {
    Strings transports;
    Strings devices;
    /// Nothing unless checked messages went both ways.
    std::optional<double> latency_us;
    std::optional<double> bandwidth_mb_s;
    /// This process was often kept from running, so the figures are unsure.
    bool shared_core = false;
    std::optional<Failure> failure;
};

/// One process with UCX, for one peer of another rank.
class Visit {
public:
    /// `meanwhile` is as for Session. Throws Failure.
    Visit(const Plan &plan, std::function<void()> meanwhile);

    /// Throws Failure.
    std::string card(Place place);
    /// `leads` must be true for just one of the two.
    Meeting meet(const std::string &card, bool leads);

private:
    Session session_;
};

} // namespace ucxkit::probe
