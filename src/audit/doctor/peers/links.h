#pragma once

#include "common/text.h"

#include <optional>

namespace ucxkit::audit {

constexpr int most_ranks = 1'000'000;

/// What a rank found of one partner.
struct PeerReport {
    int rank = 0;
    std::optional<std::string> host;
    /// It is on the same node, so the fabric took no part.
    bool is_local = false;
    Strings transports;
    Strings devices;
    /// Both are known if it was reached, and otherwise the reason is.
    std::optional<double> latency_us;
    std::optional<double> bandwidth_mb_s;
    std::optional<std::string> reason;
    /// This rank was often kept from running while it measured.
    bool shared_core = false;

    bool is_reached() const { return !reason; }
};

struct Address {
    std::string interface;
    /// As in 192.0.2.1 and 192.0.2.0/24.
    std::string address;
    std::string subnet;
};

/// The parts of a report that differ between nodes which are alike.
struct Links {
    /// Those of the interfaces that tcp uses, but for the loopback.
    std::optional<std::vector<Address>> addresses;
    /// The rest is from --peers.
    std::string launch;
    int ranks = 0;
    std::optional<std::vector<PeerReport>> peers;
    /// Equal for the ranks of one node, even where host names repeat.
    std::string node = {};
};

} // namespace ucxkit::audit
