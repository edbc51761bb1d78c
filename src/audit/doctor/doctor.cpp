#include "doctor/doctor.h"

#include "doctor/open_mpi.h"
#include "doctor/platform.h"
#include "doctor/selection.h"
#include "doctor/trial.h"
#include "doctor/verdict.h"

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

void describe_build(const Subject &subject, const Node &node, const Libraries &libraries,
                    Diagnosis &diagnosis)
{
    if (const auto ucp = subject.core("ucp")) {
        diagnosis.version = version_of(*ucp->binary).value.value_or("");
        diagnosis.arch = ucp->binary->arch;
        diagnosis.libdir = directory_of(subject.system->files().real_path(ucp->path).value_or(ucp->path));
    }
    if (!libraries.empty()) {
        diagnosis.multi_thread = find_switches(libraries, diagnosis.version).multi_thread.value;
        diagnosis.cpu_suffices = judge_processor(node.processor, libraries);
        diagnosis.glibc_suffices = judge_glibc(subject, libraries);
    }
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

/// No option builds a module that came with a later UCX.
void ask_for_newer_source(const std::string &version, Transports &transports)
{
    for (Transport &transport : transports) {
        const std::string since = transport.entry == nullptr ? "" : transport.entry->node.since;
        const bool came_later = !version.empty() && !since.empty() && minor_of(version) < minor_of(since);
        if (came_later && transport.obstacle && transport.obstacle->step == Step::built) {
            transport.obstacle = {Step::built, "newer than this UCX",
                                  "build " + since + " or later --with-" + transport.entry->name};
        }
    }
}

} // namespace

Diagnosis diagnose(Subject &subject, const Viewpoint &viewpoint, const Questions &questions)
{
    const Environment &environment = subject.environment;
    const std::optional<Object> ucs = subject.core("ucs");
    const Node node =
        survey(viewpoint, ucs ? conf_paths(*ucs, environment, subject.current_directory) : Strings(),
               open_mpi_conf_paths(*viewpoint.files, environment));
    const Settings settings =
        ucs ? read_settings(*ucs->binary, node.ucx_confs, environment, node.processor) : Settings();
    const Delivery delivery = examine_delivery(subject, settings);
    const Vocabulary vocabulary = ucs ? read_vocabulary(delivery.libraries) : Vocabulary();

    Diagnosis diagnosis;
    diagnosis.host = node.host;
    diagnosis.rank = rank_in(environment);
    describe_build(subject, node, delivery.libraries, diagnosis);
    for (const auto &winner : settings.winners) {
        diagnosis.settings.push_back(winner.second);
    }
    Transports &transports = diagnosis.transports = delivery.transports;
    ask_for_newer_source(diagnosis.version, transports);
    const Needs needs = resolve_needs(questions.needs, vocabulary, transports);
    const Situation situation{node, subject, delivery, settings, vocabulary, minor_of(diagnosis.version)};
    if (const std::optional<Obstacle> obstacle = obstacle_to_all(subject, diagnosis)) {
        for (Transport &transport : transports) {
            const bool is_absent = ucs && transport.obstacle && transport.obstacle->step < Step::loads;
            transport.obstacle = is_absent ? transport.obstacle : obstacle;
        }
    } else {
        examine_needs(situation, transports);
        append(diagnosis.findings, apply_selection(situation, transports));
        append(diagnosis.findings, check_settings(situation, transports));
        if (questions.run_limit) {
            confirm_by_running(subject, *questions.run_limit, diagnosis);
        }
    }
    append(diagnosis.findings, check_tuned_entries(node.ucx_confs));
    judge_transports(needs, diagnosis);
    append(diagnosis.findings, advise(situation, transports));
    diagnosis.open_mpi = predict_open_mpi(node, environment, transports);
    std::stable_sort(diagnosis.findings.begin(), diagnosis.findings.end(),
                     [](const Finding &a, const Finding &b) { return a.severity > b.severity; });
    return diagnosis;
}

} // namespace ucxkit::audit
