#pragma once

#include "facts/facts.h"
#include "finding.h"
#include "loader/rehearsal.h"

namespace ucxkit::audit {

/// What the user asks of a tree. An empty string asks nothing.
struct Demands {
    std::string profile;
    Strings switches;
    std::string threads;
    std::string cpu;
    Strings modules;
    /// Archives instead of shared libraries.
    bool static_only = false;
    /// A package manager will bring the libraries that are not UCX's.
    bool packaged = false;
    Strings library_path;
    Strings only;
    Strings skip;
};

/// What one check reads, and where it reports.
class Check {
public:
    Check(std::string name, const Install &install, const Facts &facts, const Demands &demands,
          std::optional<Rehearsal> &rehearsal)
        : install(install), facts(facts), demands(demands), name_(std::move(name)), rehearsal_(rehearsal)
    {
    }

    /// How the tree loads. It is worked out once, for the first check that asks.
    const Rehearsal &rehearsal() const;

    void report(Severity severity, std::string message, std::string remedy);
    void error(std::string message, std::string remedy)
    {
        report(Severity::error, std::move(message), std::move(remedy));
    }
    /// The check, or a part of it, could not run.
    void skip(std::string reason) { skipped = std::move(reason); }
    /// As skip, for something that the user demanded.
    void cannot_judge(std::string reason);

    const Install &install;
    const Facts &facts;
    const Demands &demands;
    Findings findings;
    std::string skipped;
    bool undecided = false;

private:
    std::string name_;
    std::optional<Rehearsal> &rehearsal_;
};

struct CheckResult {
    std::string name;
    /// passed, failed or skipped.
    std::string status;
    std::string reason;
};

struct Verification {
    std::vector<CheckResult> checks;
    Findings findings;
    /// A demand could be neither confirmed nor refuted.
    bool undecided = false;
};

Strings check_names();
/// What Demands::profile and Demands::switches may hold.
Strings profile_names();
Strings switch_demands();

Verification verify(const Install &install, const Facts &facts, const Demands &demands);

/// 0 for no error, 1 for an error, 2 where a demand could not be judged.
int exit_status(const Findings &findings, bool undecided, bool strict);

} // namespace ucxkit::audit
