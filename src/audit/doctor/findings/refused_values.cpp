#include "doctor/checkup.h"
#include "facts/vocabulary.h"

namespace ucxkit::audit {
namespace {

bool is_loaded(const std::string &library, const Transports &transports)
{
    return has(core_libraries, library) || any_of(transports, [&](const Transport &transport) {
               return transport.stem == library && (!transport.is_blocked() || !transport.obstacle->step);
           });
}

/// Several libraries may read the variable, and the gravest refusal is told.
void judge_value(Checkup &checkup, const Setting &setting)
{
    const auto [first, last] = checkup.vocabulary.variables.equal_range(setting.name);
    if (std::all_of(first, last, [](const auto &each) { return each.second.syntax.kind.empty(); })) {
        return checkup.report(
            Severity::warning,
            fmt::format("this UCX ignores {} ({}), which is deprecated", setting.name, setting.origin),
            "remove it");
    }
    const bool has_quotes = setting.value.find_first_of("\"'#") != std::string::npos;
    const bool was_taken = checkup.trial && !checkup.trial->failure && !probe::is_overridden(setting.name) &&
                           !contains(checkup.trial->log, "Invalid value");
    Severity severity = Severity::warning;
    std::string told_remedy;
    for (auto each = first; each != last; ++each) {
        const Variable &variable = each->second;
        const auto expected = expected_instead_of(setting.value, variable.syntax, checkup.minor);
        const bool is_in_use = is_loaded(variable.library, checkup.transports);
        if (!expected || (is_in_use && was_taken)) {
            continue;
        }
        const std::string remedy =
            "write " + *expected + (has_quotes ? "; quotes and # count as a part of the value" : "");
        if (severity != Severity::error) {
            severity = is_in_use ? Severity::error : Severity::warning;
            told_remedy = remedy;
        }
        if (variable.library == "ucp" || variable.library == "ucs") {
            checkup.stop_transports(
                {Step::selected, "UCX does not start with this value of " + setting.name, remedy});
        }
    }
    if (!told_remedy.empty()) {
        checkup.report(severity, "UCX refuses the value of " + describe(setting), told_remedy);
    }
}

} // namespace

const RegisteredFinding refused_values_finding(Topic::settings, [](Checkup &checkup) {
    for (const auto &[name, setting] : checkup.settings.winners) {
        if (checkup.knows_variables() && checkup.vocabulary.find(name) != nullptr) {
            judge_value(checkup, setting);
        }
    }
});

} // namespace ucxkit::audit
