#include "commands.h"

#include "base/error.h"
#include "checks/abi.h"
#include "checks/loading.h"

namespace audit {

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
        report.findings = judge_snapshot(old);
        return report;
    }
    report.comparison =
        abi::compare(old, abi::load(request.targets.back()), abi::symbols_used_by(request.consumers, old));
    report.findings = judge_comparison(*report.comparison);
    return report;
}

Report run_which(const Request &request)
{
    if (request.targets.size() != (request.pid == 0 ? 1 : 0)) {
        throw InputError("which", "give one PROGRAM, or --pid PID");
    }
    const LoaderEnvironment environment{disk::environment("PATH"), disk::environment("LD_LIBRARY_PATH"),
                                        disk::environment("LD_PRELOAD")};
    const Loading loading =
        request.pid != 0 ? which_from_maps(disk::read("/proc/" + std::to_string(request.pid) + "/maps"))
                         : which_for_program(request.targets.front(), environment);
    Report report;
    report.libraries = loading.libraries;
    report.findings = judge_loading(loading);
    return report;
}

} // namespace audit
