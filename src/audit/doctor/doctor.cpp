#include "doctor/doctor.h"

#include "common/error.h"
#include "doctor/checkup.h"
#include "loader/program_loading.h"

namespace ucxkit::audit {
namespace {

std::optional<int> rank_in(const Environment &environment)
{
    for (const char *name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}) {
        if (matches("[0-9]*", value_in(environment, name))) {
            return static_cast<int>(strtol(environment.at(name).c_str(), nullptr, 10));
        }
    }
    return std::nullopt;
}

/// What keeps every transport from loading, if anything does.
std::optional<Obstacle> obstacle_to_all(const Subject &subject, const Diagnosis &diagnosis)
{
    if (!subject.start.succeeded()) {
        Obstacle obstacle = obstacle_of(subject.start.faults, nullptr);
        if (contains(obstacle.reason, "GLIBC_")) {
            obstacle.remedy = "build UCX on this system or an older one";
        }
        return obstacle;
    }
    if (diagnosis.cpu_suffices.value == false) {
        return Obstacle{Step::loads, diagnosis.cpu_suffices.evidence,
                        "build with --with-cpu for the oldest CPU, and with no -march flag"};
    }
    return std::nullopt;
}

void look_for_findings(Topic topic, const Situation &situation, Diagnosis &diagnosis)
{
    Checkup checkup(situation, topic, diagnosis);
    for (const RegisteredFinding *finding : RegisteredFinding::all) {
        if (finding->topic == topic) {
            finding->look(checkup);
        }
    }
}

} // namespace

Diagnosis diagnose(Subject &subject, const Host &host, const Strings &need_words)
{
    const Environment &environment = subject.environment;
    const std::optional<Object> ucs = subject.core("ucs");
    const Node node =
        read_node(host, ucs ? conf_paths(*ucs, environment, subject.current_directory) : Strings(),
                  open_mpi_conf_paths(*host.files, environment));
    const Settings settings =
        ucs ? read_settings(*ucs->binary, node.ucx_confs, environment, node.processor) : Settings();
    const Delivery delivery = examine_delivery(subject, settings);
    const Vocabulary vocabulary = ucs ? read_vocabulary(delivery.libraries) : Vocabulary();
    const Situation situation{node, subject, delivery, settings, vocabulary, minor_of(delivery.version)};

    Diagnosis diagnosis;
    diagnosis.host = node.name;
    diagnosis.rank = rank_in(environment);
    examine_platform(situation, diagnosis);
    for (const auto &winner : settings.winners) {
        diagnosis.settings.push_back(winner.second);
    }
    Transports &transports = diagnosis.transports = delivery.transports;
    const Needs needs = resolve_needs(need_words, vocabulary, transports);
    if (const std::optional<Obstacle> obstacle = obstacle_to_all(subject, diagnosis)) {
        for (Transport &transport : transports) {
            const bool is_absent = ucs && transport.obstacle && transport.obstacle->step < Step::loads;
            transport.obstacle = is_absent ? transport.obstacle : obstacle;
        }
    } else {
        examine_reach(situation, transports);
        apply_selection(situation, transports);
        look_for_findings(Topic::settings, situation, diagnosis);
        if (host.confirm) {
            host.confirm(subject, diagnosis);
        }
    }
    look_for_findings(Topic::conf_files, situation, diagnosis);
    judge_transports(needs, diagnosis);
    look_for_findings(Topic::node, situation, diagnosis);
    diagnosis.open_mpi = predict_open_mpi(situation, transports);
    std::stable_sort(diagnosis.findings.begin(), diagnosis.findings.end(),
                     [](const Finding &a, const Finding &b) { return a.severity > b.severity; });
    return diagnosis;
}

Diagnosis diagnose_process(const Host &host, const Strings &need_words)
{
    const FileSystem &kernel = *host.kernel;
    const std::string option = "--pid " + base_name(host.process);
    if (!kernel.is_directory(host.process)) {
        throw InputError(option, "no such process runs here; run doctor on its node");
    }
    if (!kernel.is_directory(host.process + "/root/.")) {
        throw InputError(option, "cannot be looked into; run doctor as its user or as root, while it runs");
    }
    // The kernel writes the paths of a process in a chroot as we see them.
    const std::string top = kernel.link_target(host.process + "/root");
    const auto inside = [&](const std::string &path) {
        const std::string whole = replace_all(path, " (deleted)", "");
        return top != "/" && is_within(whole, top) ? normal_path(whole.substr(top.size())) : whole;
    };
    Strings mapped;
    std::string replaced;
    for (const std::string &path : files_in_maps(kernel.read(host.process + "/maps"))) {
        mapped.push_back(inside(path));
        if (ends_with(path, " (deleted)") && !stem_of(mapped.back()).empty() && replaced.empty()) {
            replaced = mapped.back();
        }
    }
    const Environment environment = environment_of(split(kernel.read(host.process + "/environ"), '\0'));
    Subject subject = Subject::of_program(*host.files, inside(kernel.link_target(host.process + "/exe")),
                                          environment, mapped);
    subject.current_directory = inside(kernel.link_target(host.process + "/cwd"));
    Diagnosis diagnosis = diagnose(subject, host, need_words);
    if (!replaced.empty()) {
        diagnosis.findings.push_back(
            {"node", Severity::warning,
             replaced + " was replaced after the process loaded it, and the new files are judged",
             "restart the process"});
    }
    return diagnosis;
}

} // namespace ucxkit::audit
