// docs/ucx-audit.schema.json describes this output.
#include "report/report.h"

#include <nlohmann/json.hpp>

namespace audit {
namespace {

using Json = nlohmann::json;

constexpr int schema = 1;

Json or_null(const std::string &text)
{
    return text.empty() ? Json() : Json(text);
}

void add_facts(const Facts &facts, Json &json)
{
    const auto add = [&](Json &parent, const std::string &key, const auto &fact) {
        parent[key] = fact.value ? Json(*fact.value) : Json();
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
    for (const auto &[module, transports] : facts.transports) {
        add(json, module + "_transports", transports);
    }
    add(json, "cpu", facts.cpu);
    add(json, "compiler", facts.compiler);
    add(json, "glibc", facts.glibc);
    add(json, "device_api", facts.device_api);
}

void add_loading(const Loading &loading, Json &json)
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

} // namespace

std::string as_json(const Report &report)
{
    Json json{{"schema", schema}, {"findings", Json::array()}};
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
    for (const Finding &finding : report.findings) {
        json["findings"].push_back({{"check", finding.check},
                                    {"severity", name_of(finding.severity)},
                                    {"message", finding.message},
                                    {"remedy", finding.remedy}});
    }
    if (!report.saved.empty()) {
        json["saved"] = report.saved;
    }
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

} // namespace audit
