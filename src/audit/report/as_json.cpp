// docs/ucx-audit.schema.json describes this output.
#include "report/report.h"

#include <nlohmann/json.hpp>

namespace ucxkit::audit {
namespace {

using Json = nlohmann::json;

constexpr int schema = 1;

Json or_null(const std::string &text)
{
    return text.empty() ? Json() : Json(text);
}

template <typename Value> Json or_null(const std::optional<Value> &value)
{
    return value ? Json(*value) : Json();
}

std::string dump(const Json &json, int indent)
{
    return json.dump(indent, ' ', true, Json::error_handler_t::replace);
}

Json as_array(const Findings &findings)
{
    Json array = Json::array();
    for (const Finding &finding : findings) {
        array.push_back({{"check", finding.check},
                         {"severity", name_of(finding.severity)},
                         {"message", finding.message},
                         {"remedy", finding.remedy}});
    }
    return array;
}

void add_facts(const Facts &facts, Json &json)
{
    const auto add = [&](Json &parent, const std::string &key, const auto &fact) {
        parent[key] = or_null(fact.value);
        json["evidence"][key] = fact.evidence;
    };
    add(json, "version", facts.version);
    add(json, "arch", facts.arch);
    add(json, "profile", facts.profile);
    for (const auto &[name, member] : boolean_switches) {
        add(json["switches"], name, facts.switches.*member);
    }
    add(json["switches"], "max_log_level", facts.switches.max_log_level);
    add(json, "modules", facts.modules);
    json["plugins"] = transformed(facts.plugin_stems, module_name);
    for (const auto &[module, transports] : facts.transports) {
        add(json, module + "_transports", transports);
    }
    add(json, "cpu", facts.cpu);
    add(json, "compiler", facts.compiler);
    add(json, "glibc", facts.glibc);
    add(json, "device_api", facts.device_api);
}

void add_loading(const ProgramLoading &loading, Json &json)
{
    json["version"] = or_null(loading.version);
    json["libraries"] = json["installs"] = Json::array();
    for (const LoadedLibrary &library : loading.libraries) {
        json["libraries"].push_back(
            {{"name", library.name}, {"path", or_null(library.path)}, {"reason", library.reason}});
    }
    for (const auto &[libdir, version] : loading.versions) {
        json["installs"].push_back({{"libdir", libdir}, {"version", or_null(version)}});
    }
}

Json as_object(const Transport &transport)
{
    const Obstacle obstacle = transport.obstacle.value_or(Obstacle());
    Json json{{"name", transport.name},
              {"module", transport.stem == "uct" ? Json() : Json(module_name(transport.stem))},
              {"usable", obstacle.is_certain ? Json(!transport.obstacle) : Json()},
              {"step", obstacle.step && obstacle.is_certain ? Json(name_of(*obstacle.step)) : Json()},
              {"reason", or_null(obstacle.reason)},
              {"remedy", or_null(obstacle.remedy)}};
    if (!transport.obstacle && !transport.devices.empty()) {
        json["devices"] = transport.devices;
    }
    return json;
}

void add_paths(const probe::Journey &journey, Json &paths)
{
    const Json reason =
        journey.failure ? Json("UCX " + describe(*journey.failure)) : or_null(journey.unreachable);
    for (const probe::Operation operation : probe::operations) {
        paths.push_back({{"peer", journey.route.place == probe::Place::node ? "node" : "network"},
                         {"operation", name_of(operation)},
                         {"memory", journey.memory},
                         {"peer_errors", journey.route.handles_peer_errors},
                         {"transports", or_null(journey.transports_of(operation))},
                         {"reason", journey.transports_of(operation) == Strings() ? reason : Json()}});
    }
}

void add_run(const Diagnosis &diagnosis, Json &json)
{
    json["not_run"] = or_null(diagnosis.why_not_run);
    json["confirmed"] = json["paths"] = diagnosis.paths ? Json::array() : Json();
    for (const Transport &transport : diagnosis.transports) {
        if (diagnosis.paths && !transport.obstacle && transport.carries_data()) {
            json["confirmed"].push_back(transport.name);
        }
    }
    for (const probe::Journey &journey : diagnosis.paths.value_or(std::vector<probe::Journey>())) {
        add_paths(journey, json["paths"]);
    }
}

/// Its keys, without the braces.
std::string links_as_json(const Links &links)
{
    Json json{{"addresses", links.addresses ? Json::array() : Json()},
              {"launch", links.peers
                             ? Json{{"name", links.launch}, {"ranks", links.ranks}, {"node", links.node}}
                             : Json()},
              {"peers", links.peers ? Json::array() : Json()}};
    for (const Address &each : links.addresses.value_or(std::vector<Address>())) {
        json["addresses"].push_back(
            {{"interface", each.interface}, {"address", each.address}, {"subnet", each.subnet}});
    }
    for (const PeerReport &peer : links.peers.value_or(std::vector<PeerReport>())) {
        json["peers"].push_back({{"host", or_null(peer.host)},
                                 {"rank", peer.rank},
                                 {"reached", peer.is_reached()},
                                 {"local", peer.is_local},
                                 {"shared_core", peer.shared_core},
                                 {"transports", peer.transports},
                                 {"devices", peer.devices},
                                 {"latency_us", or_null(peer.latency_us)},
                                 {"bandwidth_mb_s", or_null(peer.bandwidth_mb_s)},
                                 {"reason", or_null(peer.reason)}});
    }
    const std::string object = dump(json, -1);
    return object.substr(1, object.size() - 2);
}

/// nodes finds a report among a launcher's output by its first keys and its last, so those keep their places.
/// The links stand before the body, which is then the same for nodes that agree.
std::string as_one_line(const Diagnosis &diagnosis, Json json)
{
    json["arch"] = or_null(diagnosis.arch);
    json["libdir"] = or_null(diagnosis.libdir);
    json["multi_thread"] = or_null(diagnosis.multi_thread);
    json["cpu_suffices"] = or_null(diagnosis.cpu_suffices.value);
    json["glibc_suffices"] = or_null(diagnosis.glibc_suffices.value);
    add_run(diagnosis, json);
    json["open_mpi"] = {{"chooses_ucx", or_null(diagnosis.open_mpi.chooses_ucx)},
                        {"reason", diagnosis.open_mpi.reason},
                        {"flags", or_null(diagnosis.open_mpi.flags)}};
    json["ports"] = json["settings"] = json["transports"] = Json::array();
    for (const PortSpeed &port : diagnosis.ports) {
        json["ports"].push_back(
            {{"name", port.name}, {"rate", or_null(port.rate)}, {"mtu", or_null(port.mtu)}});
    }
    for (const Setting &setting : diagnosis.settings) {
        json["settings"].push_back(
            {{"name", setting.name}, {"value", setting.value}, {"origin", setting.origin}});
    }
    for (const Transport &transport : diagnosis.transports) {
        json["transports"].push_back(as_object(transport));
    }
    json.erase("version");
    json.erase("schema");
    const std::string middle = dump(json, -1);
    const std::string body = "\"version\":" + dump(or_null(diagnosis.version), -1) + "," +
                             middle.substr(1, middle.size() - 2) + "," + std::string(report_end);
    return std::string(report_start) + dump(or_null(diagnosis.host), -1) +
           ",\"rank\":" + dump(or_null(diagnosis.rank), -1) + ",\"digest\":\"" + digest_of(body) + "\"," +
           links_as_json(diagnosis.links) + "," + body;
}

} // namespace

std::string as_json(const Report &report)
{
    Json json{{"schema", schema}, {"findings", as_array(report.findings)}};
    for (const char *key : {"version", "arch", "profile", "switches", "modules"}) {
        json[key] = nullptr;
    }
    if (report.facts) {
        add_facts(*report.facts, json);
    }
    for (const CheckResult &check : report.checks) {
        json["checks"].push_back(
            {{"name", check.name}, {"status", check.status}, {"reason", or_null(check.reason)}});
    }
    if (report.comparison) {
        json["old_version"] = or_null(report.comparison->old_version);
        json["version"] = or_null(report.comparison->new_version);
        json["skipped"] = report.comparison->skipped;
        for (const abi::Verdict &verdict : report.comparison->verdicts) {
            json["verdicts"][verdict.library] = verdict.result;
        }
    }
    if (report.loading) {
        add_loading(*report.loading, json);
    }
    for (const NodeGroup &group : report.groups) {
        json["groups"].push_back(
            {{"nodes", group.nodes}, {"count", group.count}, {"findings", as_array(group.findings)}});
    }
    if (const std::optional<PairSummary> &pairs = report.pairs) {
        json["pairs"] = {{"count", pairs->count},
                         {"reached", pairs->reached},
                         {"transports", pairs->transports},
                         {"latency_us", or_null(pairs->latency_us)},
                         {"bandwidth_mb_s", or_null(pairs->bandwidth_mb_s)}};
    }
    if (!report.saved.empty()) {
        json["saved"] = report.saved;
    }
    return (report.diagnosis ? as_one_line(*report.diagnosis, json) : dump(json, 2)) + "\n";
}

} // namespace ucxkit::audit
