#include "doctor/checkup.h"

namespace ucxkit::audit {
namespace {

/// Each takes a search of libucs and of all the names, and nobody reads thousands of findings.
constexpr size_t most_unknown_variables = 100;

std::string remedy_for_unknown(const std::string &unknown, const Vocabulary &vocabulary)
{
    Strings names;
    for (const auto &[name, variable] : vocabulary.variables) {
        if (!variable.syntax.kind.empty()) {
            names.push_back(name);
        }
    }
    // A line of a shell script is a common guest in ucx.conf.
    const std::string guess = nearest(words("_ " + unknown).back(), names);
    return guess.empty() ? "remove it" : "the nearest that it knows is " + guess;
}

} // namespace

const RegisteredFinding unknown_variables_finding(Topic::settings, [](Checkup &checkup) {
    if (!checkup.knows_variables()) {
        return checkup.report(
            Severity::note,
            "the settings are not checked, since this UCX's tables of variables cannot be read",
            "compare them with 'ucx_info -f'");
    }
    const bool is_hushed = checkup.is_off("UCX_WARN_UNUSED_ENV_VARS");
    const Severity severity = is_hushed ? Severity::note : Severity::warning;
    size_t count = 0;
    Strings others;
    for (const auto &[name, setting] : checkup.settings.winners) {
        // The file that UCX ships has sections for modules that a build may lack.
        if (setting.is_conditional || checkup.vocabulary.find(name) != nullptr) {
            continue;
        }
        if (count == most_unknown_variables) {
            others.push_back(name);
        } else if (!checkup.delivery.libraries.at("ucs")->holds('\0' + name + '\0')) {
            // Those that libucs holds are read with getenv.
            count++;
            checkup.report(severity, fmt::format("this UCX does not know {} ({})", name, setting.origin),
                           remedy_for_unknown(name, checkup.vocabulary));
        }
    }
    if (!others.empty()) {
        checkup.report(severity, "this UCX's tables also lack " + abridge(others),
                       "remove those that are named, and run doctor again");
    }
});

} // namespace ucxkit::audit
