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

std::optional<Sender> sender_in(std::string_view object, std::string_view body, const std::string &origin)
{
    try {
        const Json head = Json::parse(object);
        const Json &rank = head.at("rank");
        return Sender{text_or(head.at("host"), origin),
                      rank.is_null() ? origin : "rank " + std::to_string(rank.get<int>()), head.at("digest"),
                      body};
    } catch (const Json::exception &) {
        return std::nullopt;
    }
}

} // namespace

std::string NodeState::signature() const
{
    Json all = {transports, traits};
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
    const std::string_view start = report.substr(0, longest_head);
    const size_t end = start.find(",\"version\":");
    return sender_in(std::string(start.substr(0, end)) + "}", report.substr(end + 1), origin);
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
        for (const Json &finding : report.at("findings")) {
            if (finding.at("severity") != "note") {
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
