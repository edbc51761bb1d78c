#include "checks/check.h"

// Each is check_NAME, in checks/NAME.cpp.
// clang-format off
#define FOR_EACH_CHECK(DO)                                                                                   \
    DO(profile) DO(threads) DO(cpu) DO(claims) DO(modules) DO(libraries) DO(copies) DO(symbols) DO(loading)  \
    DO(depends) DO(runpath) DO(hardening) DO(headers) DO(metadata) DO(manifest)
// clang-format on

namespace ucxkit::audit {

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
    // Several programs of a tree may meet the same fault.
    const auto is_same = [&](const Finding &finding) { return finding.message == message; };
    if (std::none_of(findings.begin(), findings.end(), is_same)) {
        findings.push_back({name_, severity, std::move(message), std::move(remedy)});
    }
}

const Rehearsal &Check::rehearsal() const
{
    if (!rehearsal_) {
        rehearsal_ = try_loading(install, demands.library_path, demands.packaged);
    }
    return *rehearsal_;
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
    std::optional<Rehearsal> rehearsal;
    for (const Entry &entry : all_checks) {
        if (entry.run == check_depends && !install.tree.is_package() && !has(demands.only, entry.name)) {
            continue;
        }
        Check check(entry.name, install, facts, demands, rehearsal);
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
        append(result.findings, check.findings);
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

} // namespace ucxkit::audit
