#pragma once

#include "facts/facts.h"
#include "finding.h"
#include "loader/program_loading.h"
#include "loader/tree_loading.h"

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
          std::optional<TreeLoading> &loading)
        : install(install), facts(facts), demands(demands), name_(std::move(name)), loading_(loading)
    {
    }

    /// How the tree loads. It is worked out once, for the first check that asks.
    const TreeLoading &loading() const;

    /// A path of the tree as a message names it: on this machine, or in the package.
    std::string shown(const std::string &path) const
    {
        return install.tree.is_package() ? path : install.tree.describe(path);
    }

    void report(Severity severity, const std::string &message, const std::string &remedy)
    {
        add_once(findings, {name_, severity, message, remedy});
    }
    void error(const std::string &message, const std::string &remedy)
    {
        report(Severity::error, message, remedy);
    }
    /// The check, or a part of it, could not run.
    void skip(std::string reason) { skipped = std::move(reason); }
    /// As skip, for something that the user demanded.
    void cannot_judge(std::string reason)
    {
        skip(std::move(reason));
        undecided = true;
    }

    const Install &install;
    const Facts &facts;
    const Demands &demands;
    Findings findings;
    std::string skipped;
    bool undecided = false;

private:
    std::string name_;
    std::optional<TreeLoading> &loading_;
};

/// One of these in its file makes a check known. They run in the order of the lines in units/checks.cpp.
struct RegisteredCheck {
    RegisteredCheck(const char *name, void (*run)(Check &), bool (*applies)(const Check &) = nullptr)
        : name(name), run(run), applies(applies)
    {
        all.push_back(this);
    }

    const char *name;
    void (*run)(Check &);
    /// Where this says no, the report leaves the check out, rather than list it as skipped.
    bool (*applies)(const Check &);
    static inline std::vector<const RegisteredCheck *> all;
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

/// A program that is newer than its UCX, a UCX from several installs, and a library that is loaded twice.
Findings judge_copies(const ProgramLoading &loading);

/// What `which` finds. `expected` is the real path of the libdir that UCX must come from, or "".
Findings judge_loading(const ProgramLoading &loading, const std::string &expected = "");

} // namespace ucxkit::audit
