// The commands that look at nodes: doctor and nodes.
#include "commands.h"
#include "common/error.h"
#include "doctor/doctor.h"
#include "doctor/host/devices.h"

#include <fstream>
#include <iostream>
#include <unistd.h>

namespace ucxkit::audit {
namespace {

/// The files live as long as any read that is left behind.
std::shared_ptr<const FileSystem> share_files(Machine machine)
{
    const auto owner = std::make_shared<Machine>(std::move(machine));
    return {owner, &owner->files()};
}

Host host_of_process(int pid)
{
    Host host{share_files(Machine::of_process(pid)), share_files(Machine("")),
              "/proc/" + std::to_string(pid)};
    host.why_not_run = "--pid examines another process";
    return host;
}

Host host_for(const Request &request, Machine machine)
{
    Host host;
    host.is_this_process = !machine.is_other();
    host.must_run = request.must_run || !request.meeting_place.empty();
    host.meeting_place = request.meeting_place;
    if (!request.root.empty()) {
        host.why_not_run = "--root examines another system";
    } else if (!request.must_not_run) {
        host.run_trial = probe::run_trial;
        host.read_addresses = read_own_addresses;
        host.run_limit = std::chrono::seconds(request.run_seconds);
    }
    host.files = host.kernel = share_files(std::move(machine));
    return host;
}

/// With only an install's bin in PATH, a program still gets the system's UCX, which the user may not expect.
void note_other_ucx_in_path(const FileSystem &files, Diagnosis &diagnosis)
{
    const std::optional<std::string> bin = find_on_path(files, disk::environment("PATH"), "ucx_info");
    const std::string program = bin.value_or("") + "/ucx_info";
    if (!bin || !files.is_elf(program)) {
        return;
    }
    try {
        const Object ucp =
            Subject::of_program(files, program, own_environment()).core("ucp").value_or(Object());
        const std::string libdir = directory_of(files.real_path(ucp.path).value_or(""));
        if (!ucp.path.empty() && libdir != diagnosis.libdir) {
            diagnosis.findings.push_back({"node", Severity::note, program + " has another UCX, in " + libdir,
                                          "to examine that UCX, give doctor that program"});
        }
    } catch (const InputError &) {
        // A static ucx_info has no UCX that doctor could examine.
    }
}

/// A prefix or a program, or neither for the default.
Diagnosis diagnose_target(const Request &request)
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
    const Host host = host_for(request, std::move(machine));
    const FileSystem &files = *host.files;
    if (!is_prefix && !request.targets.empty() && !files.is_elf(path)) {
        throw InputError(
            target,
            files.is_file(path)
                ? "is no ELF program; name the program that it starts, or the prefix of an installed UCX"
                : "is neither a prefix nor a program");
    }
    Subject subject = is_prefix      ? Subject::in_libdir(files, path, own_environment())
                      : path.empty() ? Subject::by_default(files, own_environment())
                                     : Subject::of_program(files, path, own_environment());
    Diagnosis diagnosis = diagnose(subject, host, request.needs);
    if (request.targets.empty()) {
        note_other_ucx_in_path(files, diagnosis);
    }
    return diagnosis;
}

} // namespace

Report run_doctor(const Request &request)
{
    if (request.targets.size() > (request.pid == 0 ? 1 : 0)) {
        throw InputError("doctor", "give one PREFIX or PROGRAM, or --pid PID");
    }
    Report report;
    report.diagnosis = request.pid != 0 ? diagnose_process(host_of_process(request.pid), request.needs)
                                        : diagnose_target(request);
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
    report.pairs = census.pairs();
    for (const NodeGroup &group : report.groups) {
        for (const Finding &finding : group.findings) {
            report.findings.push_back(
                {finding.check, finding.severity, group.nodes + ": " + finding.message, finding.remedy});
        }
    }
    return report;
}

} // namespace ucxkit::audit
