// The nodes and pairs that work, but are far slower than the others.
#include "doctor/cluster/graph.h"

#include <fmt/format.h>

namespace ucxkit::audit {

void find_tcp_beside_rdma(const Graph &graph, std::vector<FabricFault> &faults)
{
    Places with_rdma;
    std::string others;
    for (const Edge &edge : graph.edges) {
        if (edge.is_rdma()) {
            with_rdma.insert({edge.from, edge.to});
            others = " over tcp, while other pairs use " + join(edge.report->transports, " ");
        }
    }
    Places without;
    std::vector<FabricFault> pairs;
    for (const Edge &edge : graph.edges) {
        if (with_rdma.empty() || !edge.is_across_nodes() || !edge.is_tcp()) {
            continue;
        }
        if (with_rdma.count(edge.from) != 0 && with_rdma.count(edge.to) != 0) {
            pairs.push_back(fault_of({edge.from, edge.to}, "talk to each other" + others,
                                     "their adapters are likely on different fabrics or subnets; compare "
                                     "their GIDs and partition keys"));
        }
        for (const size_t end : {edge.from, edge.to}) {
            if (with_rdma.count(end) == 0) {
                without.insert(end);
            }
        }
    }
    if (!without.empty()) {
        faults.push_back(fault_of(without, "reaches its partners only" + others,
                                  "correct what else is said of its adapter and its settings; otherwise "
                                  "compare its GID and subnet with the others'"));
    }
    add_faults_of_pairs(pairs, faults);
}

/// A slow link slows all the pairs of its node, and only some of each partner's.
void find_slow_nodes(const Graph &graph, std::vector<FabricFault> &faults)
{
    // A link at a quarter of its rate is below this share of the median, and noise seldom is.
    constexpr double slow_share = 0.4;
    constexpr double slow_share_on_shared_core = 0.1;
    const bool has_rdma = any_of(graph.edges, [](const Edge &edge) { return edge.is_rdma(); });
    std::map<size_t, double> best;
    for (const Edge &edge : graph.edges) {
        if (has_rdma ? edge.is_rdma() : edge.is_across_nodes()) {
            best[edge.from] = std::max(best[edge.from], *edge.report->bandwidth_mb_s);
            best[edge.to] = std::max(best[edge.to], *edge.report->bandwidth_mb_s);
        }
    }
    const double median =
        median_of(transformed(best, [](const auto &each) { return each.second; })).value_or(0);
    Places slow;
    double most = 0;
    for (const auto &[place, bandwidth] : best) {
        const bool shared_core = any_of(*graph.reporters[place].links.peers,
                                        [](const PeerReport &each) { return each.shared_core; });
        if (bandwidth < (shared_core ? slow_share_on_shared_core : slow_share) * median) {
            slow.insert(place);
            most = std::max(most, bandwidth);
        }
    }
    if (!slow.empty()) {
        faults.push_back(fault_of(
            slow,
            fmt::format("is slow: at most {:.0f} MB/s with any partner, and the median node has {:.0f}", most,
                        median),
            "check the rate of its link, its cable and its PCIe slot, and whether something else ran there"));
    }
}

} // namespace ucxkit::audit
