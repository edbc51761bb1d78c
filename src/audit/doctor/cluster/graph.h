#pragma once

#include "doctor/cluster/fabric.h"

#include <map>

/// What the parts of judge_fabric() share.
namespace ucxkit::audit {

/// In the list of reporters.
using Places = std::set<size_t>;

/// A pair of ranks that both sent a report.
struct Edge {
    size_t from;
    size_t to;
    /// What `from` says. If either side failed, it is that side.
    const PeerReport *report;

    bool is_across_nodes() const { return report->is_reached() && !report->is_local; }
    bool is_tcp() const { return !report->transports.empty() && report->transports.front() == "tcp"; }
    bool is_rdma() const { return is_across_nodes() && !is_tcp(); }
};

/// The ranks of one launch, and the pairs that met.
struct Graph {
    const std::vector<Reporter> &reporters;
    /// By rank.
    std::map<int, size_t> places = {};
    std::vector<Edge> edges = {};

    const std::string &node_of(size_t place) const { return reporters[place].links.node; }
    std::set<std::string> nodes_of(const Places &some) const;
    /// All the ranks of those nodes.
    Places places_on(const std::set<std::string> &nodes) const;
};

inline FabricFault fault_of(Places places, const std::string &message, const std::string &remedy)
{
    return {std::move(places), {}, {"fabric", Severity::error, message, remedy}};
}

/// Names the first of these faults of pairs one by one, and the rest together.
void add_faults_of_pairs(const std::vector<FabricFault> &pairs, std::vector<FabricFault> &faults);

/// The ranks and groups that are cut off, and the pairs that fail.
void find_cuts(const Graph &graph, const std::set<std::string> &shared_interfaces,
               std::vector<FabricFault> &faults);
void find_tcp_beside_rdma(const Graph &graph, std::vector<FabricFault> &faults);
void find_slow_nodes(const Graph &graph, std::vector<FabricFault> &faults);

std::optional<double> median_of(std::vector<double> values);

} // namespace ucxkit::audit
