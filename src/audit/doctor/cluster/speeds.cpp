// The nodes and pairs that work, but are far slower than the others.
#include "doctor/cluster/graph.h"

#include <fmt/format.h>

namespace ucxkit::audit {

void find_tcp_beside_rdma(const Graph &graph, std::vector<FabricFault> &faults)
{
    std::set<std::string> with_rdma;
    std::string others;
    for (const Edge &edge : graph.edges) {
        if (edge.is_rdma()) {
            with_rdma.insert({graph.node_of(edge.from), graph.node_of(edge.to)});
            others = " over tcp, while other pairs use " + join(edge.report->transports, " ");
        }
    }
    std::set<std::string> without;
    std::vector<FabricFault> pairs;
    for (const Edge &edge : graph.edges) {
        if (with_rdma.empty() || !edge.is_across_nodes() || !edge.is_tcp()) {
            continue;
        }
        const std::set<std::string> ends = graph.nodes_of({edge.from, edge.to});
        const auto lacks_rdma = [&](const std::string &node) { return with_rdma.count(node) == 0; };
        std::copy_if(ends.begin(), ends.end(), std::inserter(without, without.end()), lacks_rdma);
        if (none_of(ends, lacks_rdma)) {
            pairs.push_back(fault_of({edge.from, edge.to}, "talk to each other" + others,
                                     "their adapters are likely on different fabrics or subnets; compare "
                                     "their GIDs and partition keys"));
        }
    }
    if (!without.empty()) {
        faults.push_back(fault_of(graph.places_on(without), "reaches its partners only" + others,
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
    std::map<std::string, double> best;
    for (const Edge &edge : graph.edges) {
        if (has_rdma ? edge.is_rdma() : edge.is_across_nodes()) {
            for (const std::string &node : graph.nodes_of({edge.from, edge.to})) {
                best[node] = std::max(best[node], *edge.report->bandwidth_mb_s);
            }
        }
    }
    std::set<std::string> crowded;
    for (const auto &each : graph.places) {
        if (any_of(*graph.reporters[each.second].links.peers,
                   [](const PeerReport &peer) { return peer.shared_core; })) {
            crowded.insert(graph.node_of(each.second));
        }
    }
    const double median =
        median_of(transformed(best, [](const auto &each) { return each.second; })).value_or(0);
    std::set<std::string> slow;
    double most = 0;
    for (const auto &[node, bandwidth] : best) {
        if (bandwidth < (crowded.count(node) != 0 ? slow_share_on_shared_core : slow_share) * median) {
            slow.insert(node);
            most = std::max(most, bandwidth);
        }
    }
    if (!slow.empty()) {
        faults.push_back(fault_of(
            graph.places_on(slow),
            fmt::format("is slow: at most {:.0f} MB/s with any partner, and the median node has {:.0f}", most,
                        median),
            "check the rate of its link, its cable and its PCIe slot, and whether something else ran there"));
    }
}

} // namespace ucxkit::audit
