// The verdict on what joins the nodes.
#include "common/error.h"
#include "doctor/cluster/graph.h"

#include <fmt/format.h>

namespace ucxkit::audit {
namespace {

constexpr size_t most_launches = 100;

/// A connection to such an address ends at home. Returns the interfaces that have one.
std::set<std::string> find_shared_addresses(const std::vector<Reporter> &reporters,
                                            std::vector<FabricFault> &faults)
{
    struct Owners {
        Places places;
        std::set<std::string> interfaces;
    };
    std::map<std::string, Owners> by_address;
    for (size_t place = 0; place < reporters.size(); place++) {
        for (const Address &address : reporters[place].addresses()) {
            by_address[address.address].places.insert(place);
            by_address[address.address].interfaces.insert(address.interface);
        }
    }
    std::set<std::string> interfaces;
    for (const auto &[address, owners] : by_address) {
        const std::string &host = reporters[*owners.places.begin()].host;
        if (any_of(owners.places, [&](size_t place) { return reporters[place].host != host; })) {
            const Strings names(owners.interfaces.begin(), owners.interfaces.end());
            faults.push_back(
                fault_of(owners.places,
                         fmt::format("each has the address {} on {}, and UCX uses that interface", address,
                                     abridge(names)),
                         "list the other devices in UCX_NET_DEVICES"));
            faults.back().finding.severity = Severity::warning;
            interfaces.insert(names.begin(), names.end());
        }
    }
    return interfaces;
}

void add_edges(Graph &graph)
{
    std::map<std::pair<size_t, size_t>, Edge> edges;
    for (const auto &[rank, place] : graph.places) {
        for (const PeerReport &report : *graph.reporters[place].links.peers) {
            if (graph.places.count(report.rank) != 0) {
                const Edge edge{place, graph.places.at(report.rank), &report};
                Edge &known = edges.emplace(std::minmax(edge.from, edge.to), edge).first->second;
                known = known.report->is_reached() && !report.is_reached() ? edge : known;
            }
        }
    }
    for (const auto &each : edges) {
        graph.edges.push_back(each.second);
    }
}

/// Those that sent no report, by what their partners saw of them.
void find_absent_ranks(const Graph &graph, int size, std::set<int> heard, std::vector<FabricFault> &faults)
{
    std::map<int, std::string> hosts;
    for (const auto &[rank, place] : graph.places) {
        heard.insert(rank);
        for (const PeerReport &report : *graph.reporters[place].links.peers) {
            if (report.host) {
                hosts[report.rank] = *report.host;
            }
        }
    }
    FabricFault unseen = fault_of({}, "never started, as far as its partners saw",
                                  "see the launcher's messages, and that the node has ucx-audit and the "
                                  "directory; for a slow start, raise --timeout");
    FabricFault lost = fault_of({}, "started, and then died or hung before its report",
                                "see the launcher's messages, and dmesg on that node");
    for (const auto &[rank, host] : hosts) {
        if (heard.insert(rank).second) {
            lost.absent.insert(fmt::format("{} rank {}", host, rank));
        }
    }
    // A report could claim a launch of any size, so the names are limited.
    constexpr size_t most_named = 10'000;
    for (int rank = 0; rank < size && unseen.absent.size() < most_named; rank++) {
        if (heard.count(rank) == 0) {
            unseen.absent.insert(fmt::format("rank {}", rank));
        }
    }
    for (const FabricFault &fault : {unseen, lost}) {
        if (!fault.absent.empty()) {
            faults.push_back(fault);
        }
    }
}

PairSummary summary_of(const std::vector<Edge> &edges)
{
    PairSummary pairs;
    const bool has_remote = any_of(edges, [](const Edge &edge) { return edge.is_across_nodes(); });
    std::vector<double> latencies;
    std::vector<double> bandwidths;
    for (const Edge &edge : edges) {
        pairs.count++;
        pairs.reached += edge.report->is_reached() ? 1 : 0;
        if (has_remote ? edge.is_across_nodes() : edge.report->is_reached()) {
            pairs.transports.insert(edge.report->transports.begin(), edge.report->transports.end());
            latencies.push_back(*edge.report->latency_us);
            bandwidths.push_back(*edge.report->bandwidth_mb_s);
        }
    }
    pairs.latency_us = median_of(latencies);
    pairs.bandwidth_mb_s = median_of(bandwidths);
    return pairs;
}

} // namespace

std::set<std::string> Graph::nodes_of(const Places &some) const
{
    std::set<std::string> nodes;
    for (const size_t place : some) {
        nodes.insert(node_of(place));
    }
    return nodes;
}

Places Graph::places_on(const std::set<std::string> &nodes) const
{
    Places found;
    for (const auto &each : places) {
        if (nodes.count(node_of(each.second)) != 0) {
            found.insert(each.second);
        }
    }
    return found;
}

std::optional<double> median_of(std::vector<double> values)
{
    if (values.empty()) {
        return std::nullopt;
    }
    const auto middle = values.begin() + static_cast<ptrdiff_t>(values.size() / 2);
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

void add_faults_of_pairs(const std::vector<FabricFault> &pairs, std::vector<FabricFault> &faults)
{
    constexpr size_t most_named = 20;
    for (size_t number = 0; number < pairs.size(); number++) {
        if (number <= most_named) {
            faults.push_back(pairs[number]);
        }
        faults.back().reporters.insert(pairs[number].reporters.begin(), pairs[number].reporters.end());
    }
    if (pairs.size() > most_named + 1) {
        std::string &message = faults.back().finding.message;
        message = fmt::format("are in {} more pairs that {}", pairs.size() - most_named, message);
    }
}

FabricVerdict judge_fabric(const std::vector<Reporter> &reporters, const std::set<int> &garbled)
{
    FabricVerdict verdict;
    const std::set<std::string> shared_interfaces = find_shared_addresses(reporters, verdict.faults);
    std::map<std::pair<std::string, int>, Graph> launches;
    for (size_t place = 0; place < reporters.size(); place++) {
        if (const Reporter &reporter = reporters[place]; reporter.links.peers && reporter.rank) {
            Graph &graph =
                launches.try_emplace({reporter.links.launch, reporter.links.ranks}, Graph{reporters})
                    .first->second;
            graph.places.emplace(*reporter.rank, place);
        }
    }
    if (launches.size() > most_launches) {
        throw InputError(
            "nodes", fmt::format("got the reports of more than {} launches of --peers; give it those of one",
                                 most_launches));
    }
    std::vector<Edge> edges;
    for (auto &[launch, graph] : launches) {
        add_edges(graph);
        find_absent_ranks(graph, launch.second, garbled, verdict.faults);
        find_cuts(graph, shared_interfaces, verdict.faults);
        find_tcp_beside_rdma(graph, verdict.faults);
        find_slow_nodes(graph, verdict.faults);
        append(edges, graph.edges);
    }
    if (!launches.empty()) {
        verdict.pairs = summary_of(edges);
    }
    return verdict;
}

} // namespace ucxkit::audit
