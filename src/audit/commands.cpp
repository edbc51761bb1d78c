#include "commands.h"

#include "base/error.h"

namespace audit {
namespace {

std::optional<std::set<std::string>> symbols_used_by(const Strings &consumers, const abi::Abi &old)
{
    if (consumers.empty()) {
        return std::nullopt;
    }
    std::set<std::string> used;
    for (const std::string &file : consumers) {
        const Binary consumer(file, file);
        if (std::none_of(consumer.imports.begin(), consumer.imports.end(), is_ucx_symbol)) {
            throw InputError(file, "uses nothing of UCX; give the library or plug-in that links it");
        }
        for (const std::string_view name : consumer.imports) {
            used.emplace(name);
        }
        // A variable that the program holds a copy of is among its exports.
        for (const auto &library : old.libraries) {
            std::copy_if(library.second.exports.begin(), library.second.exports.end(),
                         std::inserter(used, used.end()), [&](const std::string &name) {
                             return is_ucx_symbol(name) && consumer.exports.count(name) != 0;
                         });
        }
    }
    return used;
}

} // namespace

Report run_show(const Request &request)
{
    const Install install(request.targets);
    Report report;
    report.facts = gather_facts(install);
    Demands claims_only;
    claims_only.only = {"claims"};
    report.findings = verify(install, *report.facts, claims_only).findings;
    return report;
}

Report run_verify(const Request &request)
{
    const Install install(request.targets);
    Report report;
    report.facts = gather_facts(install);
    Verification verification = verify(install, *report.facts, request.demands);
    report.checks = std::move(verification.checks);
    report.findings = std::move(verification.findings);
    report.undecided = verification.undecided;
    return report;
}

Report run_abi(const Request &request)
{
    Report report;
    if (request.targets.size() != (request.snapshot.empty() ? 2 : 1)) {
        throw InputError("abi", "give OLD and NEW, or --save FILE and one TARGET");
    }
    const abi::Abi old = abi::load(request.targets.front());
    if (!request.snapshot.empty()) {
        abi::save_snapshot(old, request.snapshot);
        report.saved = request.snapshot;
        for (const std::string &reason : old.skipped) {
            report.findings.push_back({"abi", Severity::warning, reason, "the snapshot lacks that part"});
        }
        return report;
    }
    report.comparison =
        abi::compare(old, abi::load(request.targets.back()), symbols_used_by(request.consumers, old));
    for (const abi::Verdict &verdict : report.comparison->verdicts) {
        for (const abi::Change &change : verdict.changes) {
            report.findings.push_back(
                {"abi", change.severity, verdict.library + ": " + change.message,
                 change.severity == Severity::note ? "none needed" : "rebuild the programs that use it"});
        }
        if (verdict.result == "incomplete") {
            report.findings.push_back({"abi", Severity::warning,
                                       verdict.library + ": only symbols were compared",
                                       "give both sides with their headers, and have a C compiler"});
        }
    }
    return report;
}

Report run_which(const Request &request)
{
    if (request.targets.size() != (request.pid == 0 ? 1 : 0)) {
        throw InputError("which", "give one PROGRAM, or --pid PID");
    }
    WhichResult result;
    if (request.pid != 0) {
        result = which_from_maps(disk::read("/proc/" + std::to_string(request.pid) + "/maps"));
    } else {
        std::string program = request.targets.front();
        for (const std::string &folder : split(disk::environment("PATH"), ':')) {
            if (!contains(program, "/") && !disk::is_file(program) && disk::is_file(folder + "/" + program)) {
                program.insert(0, folder + "/");
            }
        }
        result = which_for_program(program,
                                   {disk::environment("LD_LIBRARY_PATH"), disk::environment("LD_PRELOAD")});
    }
    Report report;
    report.libraries = std::move(result.libraries);
    report.findings = std::move(result.findings);
    return report;
}

int exit_status(const Report &report, bool strict)
{
    const Severity least = strict ? Severity::warning : Severity::error;
    const bool failed = std::any_of(report.findings.begin(), report.findings.end(),
                                    [&](const Finding &finding) { return finding.severity >= least; });
    return failed ? 1 : report.undecided ? 2 : 0;
}

} // namespace audit
