#include "checks/check.h"

// Each is check_NAME, in checks/NAME.cpp.
#define FOR_EACH_CHECK(DO)                                                                                   \
    DO(profile)                                                                                              \
    DO(threads)                                                                                              \
    DO(cpu)                                                                                                  \
    DO(claims) DO(modules) DO(libraries) DO(symbols) DO(runpath) DO(hardening) DO(headers) DO(metadata)

namespace audit {

#define DECLARE(name) void check_##name(Check &check);
FOR_EACH_CHECK(DECLARE)

namespace {

struct Entry {
    const char *name;
    void (*run)(Check &);
};

#define LIST(name) Entry{#name, check_##name},
constexpr std::array all_checks = {FOR_EACH_CHECK(LIST)};

} // namespace

void Check::report(Severity severity, std::string message, std::string remedy)
{
    findings.push_back({name_, severity, std::move(message), std::move(remedy)});
}

void Check::cannot_judge(std::string reason)
{
    skip(std::move(reason));
    undecided = true;
}

Strings check_names()
{
    Strings names;
    for (const Entry &entry : all_checks) {
        names.emplace_back(entry.name);
    }
    return names;
}

Verification verify(const Install &install, const Facts &facts, const Demands &demands)
{
    Verification result;
    for (const Entry &entry : all_checks) {
        Check check(entry.name, install, facts, demands);
        if (has(demands.skip, entry.name) || (!demands.only.empty() && !has(demands.only, entry.name))) {
            check.skip("not asked for");
        } else {
            entry.run(check);
        }
        const bool failed =
            std::any_of(check.findings.begin(), check.findings.end(),
                        [](const Finding &finding) { return finding.severity == Severity::error; });
        result.checks.push_back({entry.name,
                                 failed                  ? "failed"
                                 : check.skipped.empty() ? "passed"
                                                         : "skipped",
                                 check.skipped});
        result.findings.insert(result.findings.end(), check.findings.begin(), check.findings.end());
        result.undecided |= check.undecided;
    }
    return result;
}

int exit_status(const Findings &findings, bool undecided, bool strict)
{
    const Severity least = strict ? Severity::warning : Severity::error;
    const bool failed = std::any_of(findings.begin(), findings.end(),
                                    [&](const Finding &finding) { return finding.severity >= least; });
    return failed ? 1 : undecided ? 2 : 0;
}

} // namespace audit
