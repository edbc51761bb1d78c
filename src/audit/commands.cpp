#include "commands.h"

#include "checks/check.h"
#include "common/error.h"

namespace ucxkit::audit {
namespace {

/// The directory in which the files of a prefix's UCX really lie.
std::string real_libdir_of(const std::string &prefix, const Machine &machine)
{
    const Install install(Tree({prefix}, machine));
    const Binary *ucs = install.library("ucs");
    if (install.tree.is_package() || ucs == nullptr) {
        throw InputError(prefix, "is not an installed UCX; give --expect its prefix");
    }
    return directory_of(ucs->file);
}

} // namespace

std::string find_program(Machine &machine, const std::string &name)
{
    if (const auto inside = machine.path_inside(name)) {
        return *inside;
    }
    const auto directory = contains(name, "/") || disk::is_file(name)
                               ? std::nullopt
                               : find_on_path(machine.files(), disk::environment("PATH"), name);
    return directory ? *directory + "/" + name : machine.bring_in(name);
}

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
    const Machine machine(request.root);
    const Install install(Tree(request.targets, machine));
    Demands demands = request.demands;
    for (std::string &directory : demands.library_path) {
        directory = machine.path_inside(directory).value_or(directory);
    }
    Report report;
    report.facts = gather_facts(install);
    Verification verification = verify(install, *report.facts, demands);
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
    // Other threads hold private directories, and must tidy up before a signal ends this one.
    const DeferredSignals signals;
    if (!request.snapshot.empty()) {
        const abi::Abi saved = abi::load(request.targets.front()).get();
        abi::save_snapshot(saved, request.snapshot);
        report.saved = request.snapshot;
        for (const std::string &reason : saved.skipped) {
            report.findings.push_back({"abi", Severity::warning, reason, "the snapshot lacks that part"});
        }
        return report;
    }
    std::future<abi::Abi> old_side = abi::load(request.targets.front());
    std::future<abi::Abi> new_side = abi::load(request.targets.back());
    const abi::Abi old = old_side.get();
    report.comparison = abi::compare(old, new_side.get(), abi::symbols_used_by(request.consumers, old));
    if (report.comparison->symbols == 0) {
        throw InputError(
            request.targets.front(),
            "has no symbol to compare; give a UCX with its libraries, and a consumer that uses it");
    }
    report.findings = abi::judge_comparison(*report.comparison);
    return report;
}

Report run_which(const Request &request)
{
    if (request.targets.size() != (request.pid == 0 ? 1 : 0)) {
        throw InputError("which", "give one PROGRAM, or --pid PID");
    }
    Machine machine(request.root);
    const std::string expected =
        request.expected_prefix.empty() ? "" : real_libdir_of(request.expected_prefix, machine);
    Report report;
    if (request.pid != 0) {
        report.loading =
            loading_in_maps(machine.files(), disk::read("/proc/" + std::to_string(request.pid) + "/maps"));
    } else {
        const std::string program = find_program(machine, request.targets.front());
        report.loading = loading_of_program(machine.files(), program, own_environment());
    }
    report.findings = judge_loading(*report.loading, expected);
    return report;
}

} // namespace ucxkit::audit
