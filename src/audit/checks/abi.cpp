#include "checks/abi.h"

namespace ucxkit::audit {

Findings judge_comparison(const abi::Comparison &comparison)
{
    Findings findings;
    for (const abi::Verdict &verdict : comparison.verdicts) {
        for (const abi::Change &change : verdict.changes) {
            findings.push_back(
                {"abi", change.severity, verdict.library + ": " + change.message,
                 change.severity == Severity::note ? "none needed" : "rebuild the programs that use it"});
        }
        if (verdict.result == "incomplete") {
            findings.push_back({"abi", Severity::warning, verdict.library + ": only symbols were compared",
                                "give both sides with their headers, and have a C compiler"});
        }
    }
    return findings;
}

Findings judge_snapshot(const abi::Abi &saved)
{
    Findings findings;
    for (const std::string &reason : saved.skipped) {
        findings.push_back({"abi", Severity::warning, reason, "the snapshot lacks that part"});
    }
    return findings;
}

} // namespace ucxkit::audit
