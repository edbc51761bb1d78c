// Who cannot reach whom, and why that is likely.
#include "doctor/cluster/graph.h"

#include <fmt/format.h>
#include <numeric>

namespace ucxkit::audit {
namespace {

struct Cause {
    std::string text;
    std::string remedy;
};

/// `suspect` is one end of the edge.
Cause cause_of(const Edge &edge, size_t suspect, const Graph &graph,
               const std::set<std::string> &shared_interfaces)
{
    const PeerReport &report = *edge.report;
    if (!report.host) {
        return {"both ran, but one never saw the other's files",
                "give --peers a directory that all nodes share; for a slow start, raise --timeout"};
    }
    const bool has_no_way = contains(*report.reason, "no way to the peer");
    if (report.transports.empty() && !has_no_way && !contains(*report.reason, "while connecting")) {
        return {"one side did not get as far as connecting",
                "correct what else is said of that node, or raise --timeout"};
    }
    const std::string silence =
        report.transports.empty()
            ? "nothing arrives"
            : "nothing arrives over " + join(report.transports, " ") + " on " + join(report.devices, " ");
    if (!report.transports.empty() && !edge.is_tcp()) {
        return {silence, "compare UCX_IB_GID_INDEX, the RoCE version, the subnet and the MTU with the "
                         "others', and check the switch"};
    }
    Strings subnets;
    for (const Address &address : graph.reporters[suspect].addresses()) {
        const bool is_taken = report.devices.empty() || has(report.devices, address.interface);
        if (is_taken && shared_interfaces.count(address.interface) != 0) {
            return {"UCX likely takes " + address.interface + ", whose address other nodes have too",
                    "list the other devices in UCX_NET_DEVICES"};
        }
        if (shared_interfaces.count(address.interface) == 0) {
            subnets.push_back(address.subnet);
        }
    }
    const std::vector<Address> others =
        graph.reporters[suspect == edge.from ? edge.to : edge.from].addresses();
    if (!subnets.empty() &&
        none_of(others, [&](const Address &address) { return has(subnets, address.subnet); })) {
        return {"its subnet " + join(subnets, " ") + " is not theirs",
                "give it an address on their subnet, or a route to it"};
    }
    if (has_no_way) {
        return {"they share no network",
                "compare UCX_TLS, UCX_NET_DEVICES, UCX_IB_GID_INDEX and the RoCE version with the others'"};
    }
    return {silence, "check the switch, the VLAN and the firewalls between them"};
}

/// For each reporter, one that stands for all which it reaches, directly or through others.
std::vector<size_t> find_islands(const Graph &graph)
{
    std::vector<size_t> leaders(graph.reporters.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader_of = [&](size_t place) {
        while (leaders[place] != place) {
            place = leaders[place] = leaders[leaders[place]];
        }
        return place;
    };
    const auto join_up = [&](size_t one, size_t other) {
        const size_t leader = leader_of(one);
        leaders[leader_of(other)] = leader;
    };
    std::set<std::string> divided_nodes;
    for (const Edge &edge : graph.edges) {
        if (edge.report->is_reached()) {
            join_up(edge.from, edge.to);
        } else if (graph.node_of(edge.from) == graph.node_of(edge.to)) {
            divided_nodes.insert(graph.node_of(edge.from));
        }
    }
    // The ranks of a node need not have met each other.
    std::map<std::string, size_t> first_on;
    for (const auto &each : graph.places) {
        if (const std::string &node = graph.node_of(each.second); divided_nodes.count(node) == 0) {
            join_up(first_on.emplace(node, each.second).first->second, each.second);
        }
    }
    for (size_t place = 0; place < leaders.size(); place++) {
        leaders[place] = leader_of(place);
    }
    return leaders;
}

/// The one with most nodes, and within one node most ranks. Nothing if two are equal, as either may be at
/// fault.
std::optional<size_t> find_mainland(const std::map<size_t, Places> &islands, const Graph &graph)
{
    std::multimap<std::pair<size_t, size_t>, size_t, std::greater<>> by_size;
    const std::string &some_node = graph.node_of(graph.places.begin()->second);
    const bool is_one_node =
        all_of(graph.places, [&](const auto &each) { return graph.node_of(each.second) == some_node; });
    for (const auto &[leader, places] : islands) {
        by_size.emplace(std::pair(graph.nodes_of(places).size(), is_one_node ? places.size() : 0), leader);
    }
    return by_size.count(by_size.begin()->first) == 1 ? std::optional(by_size.begin()->second) : std::nullopt;
}

} // namespace

void find_cuts(const Graph &graph, const std::set<std::string> &shared_interfaces,
               std::vector<FabricFault> &faults)
{
    const std::vector<size_t> island_of = find_islands(graph);
    std::map<size_t, Places> islands;
    for (const auto &each : graph.places) {
        islands[island_of[each.second]].insert(each.second);
    }
    const std::optional<size_t> mainland = find_mainland(islands, graph);
    const auto fault_for = [&](const Places &places, const char *what, const Edge &edge, size_t suspect) {
        const Cause cause = cause_of(edge, suspect, graph, shared_interfaces);
        return fault_of(places, what + cause.text, cause.remedy);
    };
    const auto with_evidence = [](FabricFault fault, const Edge &edge) {
        fault.finding.message += " (" + *edge.report->reason + ")";
        return fault;
    };

    std::vector<FabricFault> pairs;
    std::set<size_t> told;
    // Places in `faults`, by their causes, since single nodes with one cause are told together.
    std::map<std::string, size_t> singles;
    for (const Edge &edge : graph.edges) {
        if (edge.report->is_reached()) {
            continue;
        }
        if (island_of[edge.from] == island_of[edge.to]) {
            pairs.push_back(with_evidence(
                fault_for({edge.from, edge.to}, "do not reach each other, though each reaches others: ", edge,
                          edge.from),
                edge));
            continue;
        }
        for (const size_t end : {edge.from, edge.to}) {
            if (island_of[end] == mainland || !told.insert(island_of[end]).second) {
                continue;
            }
            const Places &island = islands.at(island_of[end]);
            const bool is_single = graph.nodes_of(island).size() == 1;
            const FabricFault fault =
                fault_for(island,
                          is_single ? "reaches none of its partners: "
                                    : "reach each other, but are cut off from the other nodes: ",
                          edge, end);
            if (!is_single || singles.emplace(fault.finding.message, faults.size()).second) {
                faults.push_back(with_evidence(fault, edge));
            } else {
                faults[singles.at(fault.finding.message)].reporters.insert(island.begin(), island.end());
            }
        }
    }
    add_faults_of_pairs(pairs, faults);
}

} // namespace ucxkit::audit
