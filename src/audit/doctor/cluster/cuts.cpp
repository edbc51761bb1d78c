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
        if (shared_interfaces.count(address.interface) != 0) {
            return {"UCX likely takes " + address.interface + ", whose address other nodes have too",
                    "list the other devices in UCX_NET_DEVICES"};
        }
        subnets.push_back(address.subnet);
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
    for (const Edge &edge : graph.edges) {
        if (edge.report->is_reached()) {
            const size_t leader = leader_of(edge.from);
            leaders[leader_of(edge.to)] = leader;
        }
    }
    for (size_t place = 0; place < leaders.size(); place++) {
        leaders[place] = leader_of(place);
    }
    return leaders;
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
    const auto mainland = std::max_element(islands.begin(), islands.end(), [](const auto &a, const auto &b) {
        return a.second.size() < b.second.size();
    });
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
    // Places in `faults`, by their causes, since single ranks with one cause are told together.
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
            const Places &island = islands.at(island_of[end]);
            if ((&island == &mainland->second && island.size() > 1) || !told.insert(island_of[end]).second) {
                continue;
            }
            const FabricFault fault =
                fault_for(island,
                          island.size() == 1 ? "reaches none of its partners: "
                                             : "reach each other, but are cut off from the other nodes: ",
                          edge, end);
            if (island.size() > 1 || singles.emplace(fault.finding.message, faults.size()).second) {
                faults.push_back(with_evidence(fault, edge));
            } else {
                faults[singles.at(fault.finding.message)].reporters.insert(end);
            }
        }
    }
    add_faults_of_pairs(pairs, faults);
}

} // namespace ucxkit::audit
