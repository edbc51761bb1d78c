// The commands that look at nodes: doctor and nodes.
#include "commands.h"
#include "common/error.h"
#include "doctor/doctor.h"

#include <fstream>
#include <iostream>
#include <unistd.h>

namespace ucxkit::audit {
namespace {

/// The files live as long as any probe that is left behind.
std::shared_ptr<const FileSystem> share_files(Machine machine)
{
    const auto owner = std::make_shared<Machine>(std::move(machine));
    return {owner, &owner->files()};
}

Diagnosis diagnose_process(int pid, const Questions &questions)
{
    const std::string directory = "/proc/" + std::to_string(pid);
    if (!disk::is_directory(directory)) {
        throw InputError("--pid " + std::to_string(pid), "no such process runs here; run doctor on its node");
    }
    if (!disk::is_directory(directory + "/root/.")) {
        throw InputError("--pid " + std::to_string(pid),
                         "cannot be looked into; run doctor as its user or as root, while it runs");
    }
    // The kernel writes the paths of a process in a chroot as we see them.
    const std::string top = disk::link_target(directory + "/root");
    const auto inside = [&](const std::string &path) {
        const std::string whole = replace_all(path, " (deleted)", "");
        return top != "/" && is_within(whole, top) ? normal_path(whole.substr(top.size())) : whole;
    };
    Strings mapped;
    Findings replaced;
    for (const std::string &path : files_in_maps(disk::read(directory + "/maps"))) {
        mapped.push_back(inside(path));
        if (ends_with(path, " (deleted)") && parse_library_name(base_name(mapped.back())) &&
            replaced.empty()) {
            replaced.push_back(
                {"node", Severity::warning,
                 mapped.back() + " was replaced after the process loaded it, and the new files are judged",
                 "restart the process"});
        }
    }
    const Viewpoint viewpoint{share_files(Machine::of_process(pid)), share_files(Machine("")), directory};
    const Environment environment = environment_of(split(disk::read(directory + "/environ"), '\0'));
    Subject subject = Subject::of_process(*viewpoint.files, inside(disk::link_target(directory + "/exe")),
                                          mapped, environment);
    subject.current_directory = inside(disk::link_target(directory + "/cwd"));
    Diagnosis diagnosis = diagnose(subject, viewpoint, questions);
    append(diagnosis.findings, replaced);
    return diagnosis;
}

/// A prefix or a program, or neither for the default.
Diagnosis diagnose_target(const Request &request, const Questions &questions)
{
    Machine machine(request.root);
    const std::string target = request.targets.empty() ? "" : request.targets.front();
    const std::optional<std::string> inside = machine.path_inside(target);
    const bool is_prefix = inside ? machine.files().is_directory(*inside) : disk::is_directory(target);
    std::string path;
    if (is_prefix) {
        const Tree tree({target}, machine);
        const std::string libdir = tree.locate(find_libdir(tree)).value_or("");
        path = inside ? libdir : machine.bring_in(tree.root()) + libdir.substr(tree.root().size());
    } else if (!request.targets.empty()) {
        path = find_program(machine, target);
    }
    const std::shared_ptr<const FileSystem> files = share_files(std::move(machine));
    if (!is_prefix && !request.targets.empty() && !files->is_elf(path)) {
        throw InputError(
            target,
            files->is_file(path)
                ? "is no ELF program; name the program that it starts, or the prefix of an installed UCX"
                : "is neither a prefix nor a program");
    }
    Subject subject = is_prefix      ? Subject::in_libdir(*files, path, own_environment())
                      : path.empty() ? Subject::by_default(*files, own_environment())
                                     : Subject::of_program(*files, path, own_environment());
    return diagnose(subject, {files, files}, questions);
}

} // namespace

Report run_doctor(const Request &request)
{
    if (request.targets.size() > (request.pid == 0 ? 1 : 0)) {
        throw InputError("doctor", "give one PREFIX or PROGRAM, or --pid PID");
    }
    Questions questions{request.needs, std::nullopt};
    if (request.runs_ucx) {
        questions.run_limit = std::chrono::seconds(request.run_seconds);
    }
    Report report;
    report.diagnosis =
        request.pid != 0 ? diagnose_process(request.pid, questions) : diagnose_target(request, questions);
    report.findings = report.diagnosis->findings;
    report.undecided = report.diagnosis->is_undecided;
    return report;
}

Report run_nodes(const Request &request)
{
    if (request.targets.empty() && isatty(STDIN_FILENO) != 0) {
        throw InputError("nodes",
                         "has nothing to read; pipe the output of doctor --json into it, or name files");
    }
    Census census;
    for (const std::string &name : request.targets.empty() ? Strings{"-"} : request.targets) {
        std::ifstream file;
        if (name != "-") {
            file.open(name);
        }
        if (!file) {
            throw InputError(name, "cannot be opened; give files that hold the output of doctor --json");
        }
        census.read(name == "-" ? std::cin : file, name == "-" ? "input" : name);
    }
    Report report;
    report.groups = census.conclude();
    for (const NodeGroup &group : report.groups) {
        for (const Finding &finding : group.findings) {
            report.findings.push_back(
                {finding.check, finding.severity, group.nodes + ": " + finding.message, finding.remedy});
        }
    }
    return report;
}

} // namespace ucxkit::audit
