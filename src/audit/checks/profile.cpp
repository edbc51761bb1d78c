#include "checks/check.h"

namespace ucxkit::audit {
namespace {

/// Whether the switch in a demand such as "stats=on" is on, if that is known.
std::optional<bool> state_of(const Switches &switches, const std::string &demand)
{
    for (const auto &[name, member] : boolean_switches) {
        if (starts_with(demand, name + std::string("="))) {
            return (switches.*member).value;
        }
    }
    const std::optional<std::string> &level = switches.max_log_level.value;
    return level ? std::optional(starts_with(*level, "trace")) : std::nullopt;
}

bool fits(const Facts &facts, const std::string &wanted)
{
    const auto is_met = [&](const std::string &demand) {
        return state_of(facts.switches, demand).value_or(false) == ends_with(demand, "=on");
    };
    const auto *profile =
        find_first(known::profile_entries, [&](const auto &each) { return each.name == wanted; });
    return profile != nullptr ? all_of(profile->switches, is_met) : facts.profile.value == wanted;
}

void check_switches(Check &check)
{
    for (const std::string &demand : check.demands.switches) {
        const std::string name = split(demand, '=').front();
        const std::optional<bool> on = state_of(check.facts.switches, demand);
        if (!on) {
            check.cannot_judge("the library that shows " + name + " is missing");
        } else if (*on != ends_with(demand, "=on")) {
            check.error(demand + " was required, but the libraries say " + (*on ? "on" : "off"),
                        "rebuild with the option that sets it; if it was given, this UCX ignores it");
        }
    }
}

} // namespace

const RegisteredCheck profile_check("profile", [](Check &check) {
    check_switches(check);
    const Fact<std::string> &profile = check.facts.profile;
    const std::string &wanted = check.demands.profile;
    if (!profile.value) {
        return wanted.empty() ? check.skip(profile.evidence) : check.cannot_judge(profile.evidence);
    }
    const std::string found = "it is " + *profile.value + " (" + profile.evidence + ")";
    if (!wanted.empty() && !fits(check.facts, wanted)) {
        check.error("not a " + wanted + " build: " + found, wanted == "mixed"
                                                                ? "give --profile the one that you mean"
                                                                : "rebuild with contrib/configure-" + wanted);
    } else if (wanted.empty() && check.demands.switches.empty() && profile.value != "release") {
        // ucxkit builds such a UCX only when told to.
        check.report(check.install.is_from_kit() ? Severity::note : Severity::warning,
                     "not a release build: " + found,
                     "for speed, rebuild with contrib/configure-release; 'ucx-audit abi' shows that programs "
                     "keep working");
    }
});

Strings profile_names()
{
    Strings names = transformed(known::profile_entries, [](const auto &profile) { return profile.name; });
    names.emplace_back("mixed");
    return names;
}

Strings switch_demands()
{
    Strings demands{"tracing=on", "tracing=off"};
    for (const auto &entry : boolean_switches) {
        demands.push_back(entry.first + std::string("=on"));
        demands.push_back(entry.first + std::string("=off"));
    }
    return demands;
}

} // namespace ucxkit::audit
