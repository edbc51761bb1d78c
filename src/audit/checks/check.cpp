#include "checks/check.h"

namespace ucxkit::audit {

const TreeLoading &Check::loading() const
{
    if (!loading_) {
        loading_ = loading_of_tree(install, demands.library_path, demands.packaged);
    }
    return *loading_;
}

Strings check_names()
{
    return transformed(RegisteredCheck::all, [](const auto *entry) { return std::string(entry->name); });
}

Verification verify(const Install &install, const Facts &facts, const Demands &demands)
{
    Verification result;
    std::optional<TreeLoading> loading;
    for (const RegisteredCheck *entry : RegisteredCheck::all) {
        Check check(entry->name, install, facts, demands, loading);
        if (entry->applies != nullptr && !entry->applies(check)) {
            continue;
        }
        if (has(demands.skip, entry->name) || (!demands.only.empty() && !has(demands.only, entry->name))) {
            check.skip("not asked for");
        } else {
            entry->run(check);
        }
        const char *status = has_at_least(check.findings, Severity::error) ? "failed"
                             : check.skipped.empty()                       ? "passed"
                                                                           : "skipped";
        result.checks.push_back({entry->name, status, check.skipped});
        append(result.findings, check.findings);
        result.undecided |= check.undecided;
    }
    return result;
}

int exit_status(const Findings &findings, bool undecided, bool strict)
{
    return has_at_least(findings, strict ? Severity::warning : Severity::error) ? 1 : undecided ? 2 : 0;
}

} // namespace ucxkit::audit
