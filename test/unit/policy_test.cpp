// How grave a fact is for 'abi', and what that makes the exit status.
#include "checks/abi.h"
#include "checks/check.h"

#include <gtest/gtest.h>

using namespace ucxkit;
using namespace ucxkit::audit;

namespace {

std::string severities(const Findings &findings)
{
    Strings names;
    for (const Finding &finding : findings) {
        names.emplace_back(name_of(finding.severity));
    }
    return join(names, " ");
}

} // namespace

TEST(Comparison, OneOfSymbolsAloneIsAWarning)
{
    audit::abi::Comparison comparison;
    comparison.verdicts = {{"libucp", "broken", {{Severity::error, "f is gone"}}},
                           {"libuct", "incomplete", {}}};
    EXPECT_EQ(severities(judge_comparison(comparison)), "error warning");
    audit::abi::Abi saved;
    saved.skipped = {"no headers"};
    EXPECT_EQ(severities(judge_snapshot(saved)), "warning");
}

TEST(ExitStatus, AnErrorBeatsADoubtAndStrictCountsWarnings)
{
    const auto one = [](Severity severity) { return Findings{{"check", severity, "message", "remedy"}}; };
    EXPECT_EQ(exit_status(one(Severity::note), false, true), 0);
    EXPECT_EQ(exit_status(one(Severity::warning), false, false), 0);
    EXPECT_EQ(exit_status(one(Severity::warning), false, true), 1);
    EXPECT_EQ(exit_status(one(Severity::warning), true, false), 2);
    EXPECT_EQ(exit_status(one(Severity::error), true, false), 1);
}
