#include "checks/check.h"

namespace audit {
namespace {

/// Threading and optimisation do not count, so several of the kit's profiles are "release".
bool fits(const Facts &facts, const std::string &wanted)
{
    if (wanted == "prof") {
        return facts.beyond_release == Strings{"stats", "profiling"};
    }
    if (wanted == "devel") {
        return facts.profile.value == "debug" && has(facts.beyond_release, "debug_data");
    }
    return facts.profile.value == (wanted == "debug" || wanted == "mixed" ? wanted : "release");
}

} // namespace

void check_profile(Check &check)
{
    const Fact<std::string> &profile = check.facts.profile;
    const std::string &wanted = check.demands.profile;
    if (!profile.value) {
        return wanted.empty() ? check.skip(profile.evidence) : check.cannot_judge(profile.evidence);
    }
    const std::string found = "it is " + *profile.value + " (" + profile.evidence + ")";
    if (!wanted.empty() && !fits(check.facts, wanted)) {
        check.error("not a " + wanted + " build: " + found, wanted == "mixed"
                                                                ? "demand the profile that you mean"
                                                                : "rebuild with contrib/configure-" + wanted);
    } else if (wanted.empty() && profile.value != "release") {
        // ucxkit builds such a UCX only when told to.
        const bool meant = check.install.tree.has_file(check.install.module_dir + "/build.json");
        check.report(meant ? Severity::note : Severity::warning, "not a release build: " + found,
                     "for speed, rebuild with contrib/configure-release; 'ucx-audit abi' shows that programs "
                     "keep working");
    }
}

} // namespace audit
