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

Settings settings_of(const Subject &subject, const Node &node)
{
    const std::optional<Object> ucs = subject.core("ucs");
    Settings settings =
        ucs ? read_settings(*ucs->binary, node.ucx_confs, subject.environment, node.processor) : Settings();
    for (const auto &[name, value] : subject.environment) {
        if (starts_with(name, "MPI_UCX_") && subject.is_open_mpi()) {
            const std::string plain = name.substr(name.find("UCX_"));
            settings.winners[plain] = {plain, value, name + " in " + from_environment};
        }
    }
    return settings;
}

/// What the files show of each transport.
void examine_files(const Situation &situation, Diagnosis &diagnosis)
{
    Transports &transports = diagnosis.transports;
    const std::optional<Obstacle> obstacle = obstacle_to_all(situation.subject, diagnosis);
    if (!obstacle || situation.trial) {
        examine_reach(situation, transports);
        apply_selection(situation, transports);
    }
    if (obstacle) {
        for (Transport &transport : transports) {
            const bool is_absent =
                situation.subject.core("ucs") && transport.obstacle && transport.obstacle->step < Step::loads;
            transport.obstacle = is_absent ? transport.obstacle : obstacle;
        }
    }
}

/// For nodes, which compares them.
void describe_ports(const Node &node, const Host &host, Diagnosis &diagnosis)
{
    const auto is_used = [&](const std::string &name) {
        return name != "lo" && any_of(diagnosis.transports, [&](const Transport &each) {
                   return !each.obstacle && has(each.devices, name);
               });
    };
    for (const Adapter &adapter : node.adapters.value.value_or(std::vector<Adapter>())) {
        for (const Port &port : adapter.ports) {
            if (is_used(port.name)) {
                diagnosis.ports.push_back({port.name, port.rate, port.mtu});
            }
        }
    }
    for (const Interface &interface : node.interfaces.value.value_or(std::vector<Interface>())) {
        if (is_used(interface.name)) {
            diagnosis.ports.push_back({interface.name, interface.rate, interface.mtu});
        }
    }
    if (host.read_addresses) {
        std::vector<Address> &used = diagnosis.links.addresses.emplace();
        for (const Address &address : host.read_addresses()) {
            if (is_used(address.interface)) {
                used.push_back(address);
            }
        }
    }
}

} // namespace

Diagnosis diagnose(Subject &subject, const Host &host, const Strings &need_words)
{
    const Environment &environment = subject.environment;
    const std::optional<Object> ucs = subject.core("ucs");
    Node node = read_node(host, ucs ? conf_paths(*ucs, environment, subject.current_directory) : Strings(),
                          open_mpi_conf_paths(*host.files, environment));
    Settings settings = settings_of(subject, node);
    const Delivery delivery = examine_delivery(subject, settings);
    const Vocabulary vocabulary = ucs ? read_vocabulary(delivery.libraries) : Vocabulary();
    Situation situation{node, subject, delivery, settings, vocabulary, minor_of(delivery.version)};
    const Needs needs = resolve_needs(need_words, vocabulary, delivery.transports);

    Diagnosis diagnosis;
    diagnosis.rank = rank_in(environment);
    diagnosis.why_not_run = why_not_to_run(situation, host);
    // This comes first, since the other ranks wait for this one.
    if (!host.meeting_place.empty()) {
        meet_peers(situation, host, diagnosis);
    }
    if (diagnosis.why_not_run.empty()) {
        situation.trial = try_ucx(situation, host);
    }
    if (situation.trial && !situation.trial->cpu_model.empty()) {
        node.processor.vendor = situation.trial->cpu_vendor;
        node.processor.model = situation.trial->cpu_model;
        settings = settings_of(subject, node);
    }
    diagnosis.host = node.name;
    for (const auto &winner : settings.winners) {
        diagnosis.settings.push_back(winner.second);
    }
    Transports &transports = diagnosis.transports = delivery.transports;
    examine_platform(situation, diagnosis);
    examine_files(situation, diagnosis);
    if (situation.trial) {
        accept_trial(situation, host, diagnosis);
    }
    require_copy_beside_ipc(transports);
    if (subject.start.succeeded()) {
        look_for_findings(Topic::settings, situation, diagnosis);
    }
    look_for_findings(Topic::conf_files, situation, diagnosis);
    judge_transports(needs, diagnosis);
    if (situation.trial) {
        judge_paths(situation, needs, diagnosis);
    }
    look_for_findings(Topic::node, situation, diagnosis);
    describe_ports(node, host, diagnosis);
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
