// What is wrong with the variables themselves.
#include "doctor/selection.h"
#include "facts/values.h"

#include <fmt/format.h>

namespace audit {
namespace {

Finding judge_unknown(const Situation &situation, const Setting &setting)
{
    Strings names;
    for (const auto &[name, variable] : situation.vocabulary.variables) {
        if (!variable.syntax.kind.empty() && (names.empty() || names.back() != name)) {
            names.push_back(name);
        }
    }
    // A line of a shell script is a common guest in ucx.conf.
    const std::string guess = nearest(words("_ " + setting.name).back(), names);
    const bool is_hushed = matches("[nN0]*", situation.value_of("UCX_WARN_UNUSED_ENV_VARS"));
    return {"settings", is_hushed ? Severity::note : Severity::warning,
            fmt::format("this UCX does not know {} ({})", setting.name, setting.origin),
            guess.empty() ? "remove it" : "the nearest that it knows is " + guess};
}

bool is_in_use(const std::string &library, const Transports &transports)
{
    return has(core_libraries, library) ||
           std::any_of(transports.begin(), transports.end(), [&](const Transport &transport) {
               return transport.stem == library && !transport.is_blocked();
           });
}

std::optional<Finding> judge_value(const Situation &situation, const Setting &setting, Transports &transports)
{
    std::optional<Finding> worst;
    const auto [first, last] = situation.vocabulary.variables.equal_range(setting.name);
    if (std::all_of(first, last, [](const auto &each) { return each.second.syntax.kind.empty(); })) {
        return Finding{
            "settings", Severity::warning,
            fmt::format("this UCX ignores {} ({}), which is deprecated", setting.name, setting.origin),
            "remove it"};
    }
    for (auto each = first; each != last; ++each) {
        const Variable &variable = each->second;
        const auto expected = expected_instead_of(setting.value, variable.syntax, situation.minor);
        if (!expected) {
            continue;
        }
        const bool has_quotes = setting.value.find_first_of("\"'#") != std::string::npos;
        const Finding finding{
            "settings", is_in_use(variable.library, transports) ? Severity::error : Severity::warning,
            "UCX refuses the value of " + describe(setting),
            "write " + *expected + (has_quotes ? "; quotes and # count as a part of the value" : "")};
        if (variable.library == "ucp" || variable.library == "ucs") {
            for (Transport &transport : transports) {
                transport.stop(Obstacle{
                    Step::selected, "UCX does not start with this value of " + setting.name, finding.remedy});
            }
        }
        worst = worst && worst->severity == Severity::error ? worst : finding;
    }
    return worst;
}

} // namespace

Findings check_settings(const Situation &situation, Transports &transports)
{
    Findings findings;
    for (const Setting &line : situation.settings.continuations) {
        findings.push_back({"settings", Severity::error,
                            fmt::format("{} is indented, so UCX takes '{}' for the value of {}", line.origin,
                                        line.value, line.name),
                            "start the line at the margin"});
    }
    if (situation.vocabulary.find("UCX_TLS") == nullptr) {
        findings.push_back(
            {"settings", Severity::note,
             "the settings are not checked, since this UCX's tables of variables cannot be read",
             "compare them with 'ucx_info -f'"});
        return findings;
    }
    for (const auto &[name, setting] : situation.settings.winners) {
        // A few are read with getenv. The file that UCX ships has sections for modules that a build may lack.
        const bool is_excused =
            setting.is_conditional || situation.delivery.libraries.at("ucs")->holds('\0' + name + '\0');
        if (situation.vocabulary.find(name) == nullptr) {
            if (!is_excused) {
                findings.push_back(judge_unknown(situation, setting));
            }
        } else if (const auto finding = judge_value(situation, setting, transports)) {
            findings.push_back(*finding);
        }
    }
    if (!situation.settings.undecided.empty()) {
        findings.push_back(
            {"settings", Severity::note,
             fmt::format("{} settings from {} on are only for some CPUs, and are left out",
                         situation.settings.undecided.size(), situation.settings.undecided.front().origin),
             "'ucx_info -c' on the node shows whether they apply"});
    }
    return findings;
}

} // namespace audit
