// What is wrong with the variables themselves.
#include "common/tuned_entries.h"
#include "doctor/selection.h"
#include "facts/values.h"

#include <fmt/format.h>

namespace ucxkit::audit {
namespace {

/// Each takes a search of libucs and of all the names, and nobody reads thousands of findings.
constexpr size_t most_unknown_variables = 100;

Severity severity_of_unknown(const Situation &situation)
{
    const bool is_hushed = matches("[nN0]*", situation.value_of("UCX_WARN_UNUSED_ENV_VARS"));
    return is_hushed ? Severity::note : Severity::warning;
}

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
    return {"settings", severity_of_unknown(situation),
            fmt::format("this UCX does not know {} ({})", setting.name, setting.origin),
            guess.empty() ? "remove it" : "the nearest that it knows is " + guess};
}

Findings judge_all_unknown(const Situation &situation)
{
    Findings findings;
    Strings others;
    for (const auto &[name, setting] : situation.settings.winners) {
        // The file that UCX ships has sections for modules that a build may lack.
        if (setting.is_conditional || situation.vocabulary.find(name) != nullptr) {
            continue;
        }
        if (findings.size() == most_unknown_variables) {
            others.push_back(name);
        } else if (!situation.delivery.libraries.at("ucs")->holds('\0' + name + '\0')) {
            // Those that libucs holds are read with getenv.
            findings.push_back(judge_unknown(situation, setting));
        }
    }
    if (!others.empty()) {
        findings.push_back({"settings", severity_of_unknown(situation),
                            "this UCX's tables also lack " + abridge(others),
                            "remove those that are named, and run doctor again"});
    }
    return findings;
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

Findings check_tuned_entries(const Texts &confs)
{
    Findings findings;
    // UCX may reach one file by several ways.
    for (const auto &[path, text] : std::map<std::string, std::string>(confs.begin(), confs.end())) {
        for (const tuned::Entry &entry : tuned::entries_in(text)) {
            const std::string harm = tuned::harm_of(entry);
            if (harm.empty()) {
                continue;
            }
            const Setting setting{entry.name, entry.value, path + ":" + std::to_string(entry.line)};
            findings.push_back(
                {"settings", Severity::warning, describe(setting) + ", in an entry of ucx-tune, " + harm,
                 entry.is_edited ? "delete that line; ucx-tune keeps it, since it may have been edited"
                                 : "delete that line, or run ucx-tune --output " + path});
        }
    }
    return findings;
}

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
        if (situation.vocabulary.find(name) == nullptr) {
            continue;
        }
        if (const auto finding = judge_value(situation, setting, transports)) {
            findings.push_back(*finding);
        }
    }
    append(findings, judge_all_unknown(situation));
    if (!situation.settings.undecided.empty()) {
        findings.push_back(
            {"settings", Severity::note,
             fmt::format("{} settings from {} on are only for some CPUs, and are left out",
                         situation.settings.undecided.size(), situation.settings.undecided.front().origin),
             "'ucx_info -c' on the node shows whether they apply"});
    }
    return findings;
}

} // namespace ucxkit::audit
