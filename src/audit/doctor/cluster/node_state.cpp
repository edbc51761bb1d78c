#include "doctor/cluster/node_state.h"

#include "common/text.h"

#include <nlohmann/json.hpp>

namespace ucxkit::audit {
namespace {

using Json = nlohmann::json;

/// The host, the rank and the digest. The search for them must not run through all the text that follows.
constexpr size_t longest_head = 1024;

std::string text_or(const Json &value, const std::string &otherwise)
{
    return value.is_null() ? otherwise : value.get<std::string>();
}

std::string verdict_in_words(const Json &transport)
{
    if (transport.at("usable") == true) {
        const Strings devices = transport.value("devices", Strings());
        return devices.empty() ? "usable" : "usable on " + join(devices, " ");
    }
    return (transport.at("usable").is_null() ? "unknown: " : "not usable: ") +
           text_or(transport.at("reason"), "");
}

template <typename Value> std::optional<Value> value_at(const Json &object, const char *key)
{
    return object.at(key).is_null() ? std::nullopt : std::optional(object.at(key).get<Value>());
}

/// The last release wrote none of these keys.
Links links_in(const Json &head)
{
    Links links;
    for (const Json &each : head.value("addresses", Json())) {
        (links.addresses ? *links.addresses : links.addresses.emplace())
            .push_back({each.at("interface"), each.at("address"), each.at("subnet")});
    }
    if (head.value("launch", Json()).is_null()) {
        return links;
    }
    links.launch = head.at("launch").at("name");
    links.node = head.at("launch").at("node");
    links.ranks = std::min(head.at("launch").at("ranks").get<int>(), most_ranks);
    links.peers.emplace();
    for (const Json &peer : head.at("peers")) {
        PeerReport &report = links.peers->emplace_back();
        report.rank = peer.at("rank");
        report.host = value_at<std::string>(peer, "host");
        report.shared_core = peer.at("shared_core");
        report.is_local = peer.at("local");
        report.transports = peer.at("transports").get<Strings>();
        report.devices = peer.at("devices").get<Strings>();
        if (peer.at("reached") == true) {
            report.latency_us = peer.at("latency_us").get<double>();
            report.bandwidth_mb_s = peer.at("bandwidth_mb_s").get<double>();
        } else {
            report.reason = peer.at("reason").get<std::string>();
        }
    }
    return links;
}

std::optional<Sender> sender_in(std::string_view object, std::string_view body, const std::string &origin)
{
    try {
        const Json head = Json::parse(object);
        const std::optional<int> rank = value_at<int>(head, "rank");
        return Sender{{text_or(head.at("host"), origin), rank, links_in(head)},
                      rank ? "rank " + std::to_string(*rank) : origin,
                      head.at("digest"),
                      body};
    } catch (const Json::exception &) {
        return std::nullopt;
    }
}

} // namespace

std::string NodeState::signature() const
{
    Json all = {transports, traits, ports};
    for (const Finding &finding : findings) {
        all.push_back({name_of(finding.severity), finding.message});
    }
    return all.dump();
}

std::string digest_of(std::string_view body)
{
    return std::to_string(std::hash<std::string_view>()(body));
}

std::optional<Sender> read_sender(std::string_view report, const std::string &origin)
{
    const size_t end = report.find(",\"version\":");
    return end == std::string_view::npos
               ? read_start_of_sender(report, origin)
               : sender_in(std::string(report.substr(0, end)) + "}", report.substr(end + 1), origin);
}

std::optional<Sender> read_start_of_sender(std::string_view start, const std::string &origin)
{
    const std::string_view head = start.substr(0, longest_head);
    return sender_in(std::string(head.substr(0, head.find(',', head.find(",\"digest\":") + 1))) + "}", "",
                     origin);
}

std::optional<Sender> read_reformatted_sender(std::string_view report, const std::string &origin)
{
    return sender_in(report, report.substr(1), origin);
}

std::optional<NodeState> read_state(std::string_view body)
{
    try {
        const Json report = Json::parse("{" + std::string(body));
        NodeState state;
        state.traits["UCX"] = text_or(report.at("version"), "of unknown version") + " in " +
                              text_or(report.at("libdir"), "no directory");
        for (const Json &setting : report.at("settings")) {
            state.traits[setting.at("name")] = "'" + setting.at("value").get<std::string>() + "'";
        }
        for (const Json &transport : report.at("transports")) {
            state.transports[transport.at("name")] = verdict_in_words(transport);
        }
        for (const Json &port : report.value("ports", Json())) {
            for (const auto &[key, title] :
                 {std::pair("rate", "the rate of "), std::pair("mtu", "the MTU of ")}) {
                if (const auto value = value_at<std::string>(port, key)) {
                    state.ports[title + port.at("name").get<std::string>()] = *value;
                }
            }
        }
        for (const Json &finding : report.at("findings")) {
            // The verdict on the peers comes from all the reports together.
            if (finding.at("severity") != "note" && finding.at("check") != "peers") {
                state.findings.push_back(
                    {"nodes", finding.at("severity") == "error" ? Severity::error : Severity::warning,
                     finding.at("message"), finding.at("remedy")});
            }
        }
        return state;
    } catch (const Json::exception &) {
        return std::nullopt;
    }
}

} // namespace ucxkit::audit
