#pragma once

#include "doctor/peers/links.h"
#include "finding.h"

#include <set>

namespace ucxkit::audit {

/// One process that sent a report.
struct Reporter {
    std::string host;
    std::optional<int> rank;
    Links links;

    std::vector<Address> addresses() const { return links.addresses.value_or(std::vector<Address>()); }
};

/// A finding about some nodes that only the reports together show.
struct FabricFault {
    /// Places in the list of reporters, and the names of ranks that sent no report.
    std::set<size_t> reporters;
    std::set<std::string> absent;
    Finding finding;
};

/// Of the pairs of --peers. The figures are the medians of those across nodes, or if there are none, of all.
struct PairSummary {
    size_t count = 0;
    size_t reached = 0;
    std::set<std::string> transports;
    std::optional<double> latency_us;
    std::optional<double> bandwidth_mb_s;
};

struct FabricVerdict {
    std::vector<FabricFault> faults;
    /// Nothing if no report is from --peers.
    std::optional<PairSummary> pairs;
};

/// `garbled` are the ranks of which only pieces of a report came.
FabricVerdict judge_fabric(const std::vector<Reporter> &reporters, const std::set<int> &garbled = {});

} // namespace ucxkit::audit
