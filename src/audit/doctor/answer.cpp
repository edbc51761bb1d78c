// UCX decides which transports are usable. The obstacles that the files show remain only to explain.
#include "doctor/selection.h"
#include "doctor/start.h"

namespace ucxkit::audit {
namespace {

using probe::Journey;
using probe::Place;
using probe::Trial;

/// The files' obstacle stands if they show one, even one of which they were not sure.
void refuse(Transport &transport, const Obstacle &by_ucx)
{
    if (transport.obstacle && !transport.obstacle->remedy.empty()) {
        transport.obstacle->is_certain = true;
    } else {
        transport.obstacle = by_ucx;
    }
}

void report_failed_start(const Situation &situation, Diagnosis &diagnosis)
{
    const Trial &trial = *situation.trial;
    std::string message = "UCX " + describe(*trial.failure);
    std::string remedy =
        "correct what else this report names, or " + remedy_for_unexplained(situation.settings);
    if (trial.faulty_module) {
        const std::string name = split(*trial.faulty_module, ',').back();
        message = "with its module " + name + ", " + message;
        remedy = "install that module and its driver anew, or set UCX_MODULES=^" + name;
    }
    diagnosis.findings.push_back({"run", Severity::error, message, remedy});
    for (Transport &transport : diagnosis.transports) {
        if (!transport.is_blocked()) {
            transport.obstacle = {std::nullopt, "UCX does not start", ""};
            transport.is_reported = true;
        }
    }
}

/// The words by which UCX's log tells of this transport: its name, its devices, and the start of its files.
Strings subjects_of(const Transport &transport)
{
    Strings subjects{transport.name + "_", transport.name + "/", "mm_" + transport.name};
    if (transport.entry != nullptr) {
        subjects.push_back(split(transport.stem, '_').back() + "_");
    }
    for (const std::string &port : transport.is_for_adapter() ? transport.reached_devices : Strings()) {
        subjects.push_back(port.substr(0, port.find(':')));
    }
    return subjects;
}

Obstacle absence_of(const Transport &transport, const Situation &situation)
{
    const std::string complaint = probe::complaint_about(subjects_of(transport), situation.trial->log);
    return {std::nullopt, "UCX does not offer it" + (complaint.empty() ? "" : ", and says: " + complaint),
            remedy_for_unexplained(situation.settings)};
}

/// The route on which the transport would serve; null if it needs no peer.
const Journey *home_of(const Transport &transport, const Trial &trial)
{
    return find_first(trial.journeys, [&](const Journey &journey) {
        const bool is_for_gpu = transport.is_for_hardware() && !transport.is_for_network();
        // A GPU's transports are not to blame if no other reaches the peer.
        const bool has_its_memory = is_for_gpu
                                        ? transport.is_for_memory(journey.memory) && !journey.unreachable
                                        : journey.memory == "host";
        return transport.name != "self" && has_its_memory && !journey.route.handles_peer_errors &&
               (journey.route.place == Place::network) == transport.is_for_network();
    });
}

/// Why an offered transport does not carry messages, if the journey shows that.
std::optional<std::string> fault_on(const Journey &journey, const Transport &transport)
{
    if (journey.unreachable) {
        return "UCX cannot connect over it: " + *journey.unreachable;
    }
    if (journey.failure && !journey.delivers_tags &&
        (journey.suspects.empty() || has(journey.suspects, transport.name) || journey.memory != "host")) {
        return "UCX " + describe(*journey.failure);
    }
    return std::nullopt;
}

/// An adapter may share the large messages inside a node, and its fault is not that of the other transports.
bool is_due_to_network(const Journey &journey, const Trial &trial)
{
    return any_of(trial.journeys, [&](const Journey &other) {
        return other.route.place == Place::network &&
               any_of(other.suspects, [&](const std::string &name) { return has(journey.suspects, name); });
    });
}

/// If UCX offers an adapter and takes tcp, a second trial shows whether the adapter works at all.
std::optional<Journey> try_without_tcp(const Situation &situation, const Host &host,
                                       const Transports &transports)
{
    Strings adapters;
    bool takes_tcp = false;
    for (const Transport &transport : transports) {
        const auto is_its = [&](const probe::Resource &resource) {
            return resource.transport == transport.name;
        };
        if (transport.is_for_adapter() && any_of(situation.trial->resources, is_its)) {
            adapters.push_back("\\" + transport.name);
            takes_tcp = has(home_of(transport, *situation.trial)->lanes.messages, "tcp");
        }
    }
    if (!takes_tcp) {
        return std::nullopt;
    }
    PreparedPlan plan(situation, host);
    plan.routes = {{Place::network, false}};
    plan.variables["UCX_TLS"] = join(adapters, ",") + ",tcp:aux";
    const Trial trial = host.run_trial(plan);
    Journey journey = trial.journeys.empty() ? Journey() : trial.journeys.front();
    journey.failure = trial.failure ? trial.failure : journey.failure;
    return journey;
}

void accept_for(Transport &transport, const Situation &situation, const std::optional<Journey> &without_tcp)
{
    const Trial &trial = *situation.trial;
    Strings devices;
    for (const probe::Resource &resource : trial.resources) {
        if (resource.transport == transport.name && !resource.is_auxiliary) {
            devices.push_back(resource.device);
        }
    }
    if (devices.empty()) {
        return refuse(transport, absence_of(transport, situation));
    }
    if (!transport.has_hardware) {
        transport.obstacle.reset();
        transport.has_hardware = true;
    }
    const Journey *home =
        transport.is_for_adapter() && without_tcp ? &*without_tcp : home_of(transport, trial);
    if (home != nullptr && home->route.place == Place::node && home->memory == "host" &&
        is_due_to_network(*home, trial)) {
        home = nullptr;
    }
    if (const std::optional<std::string> fault =
            home == nullptr ? std::nullopt : fault_on(*home, transport)) {
        // judge_paths() tells of a journey that failed.
        transport.is_reported = !transport.is_blocked() && home->failure && home == home_of(transport, trial);
        return refuse(transport, {std::nullopt, *fault, remedy_for_unexplained(situation.settings)});
    }
    transport.obstacle.reset();
    transport.is_left_out = false;
    if (transport.is_for_network()) {
        std::sort(devices.begin(), devices.end());
        transport.devices = devices;
        append(transport.reached_devices, devices);
    }
}

} // namespace

std::string remedy_for_unexplained(const Settings &settings)
{
    Strings suspects;
    for (const auto &[name, setting] : settings.winners) {
        if (!setting.is_conditional && !probe::is_overridden(name)) {
            suspects.push_back(name);
        }
    }
    return (suspects.empty() ? "" : "try without " + abridge(suspects, 8) + ", or ") +
           "run your program with UCX_LOG_LEVEL=debug for more";
}

void accept_trial(const Situation &situation, const Host &host, Diagnosis &diagnosis)
{
    const Trial &trial = *situation.trial;
    Transports &transports = diagnosis.transports;
    diagnosis.paths = trial.journeys;
    if (trial.failure) {
        return report_failed_start(situation, diagnosis);
    }
    for (const probe::Resource &resource : trial.resources) {
        if (!has(names_of(transports), resource.transport)) {
            transports.push_back({resource.transport, nullptr, "uct"});
        }
    }
    const std::optional<Journey> without_tcp = try_without_tcp(situation, host, transports);
    for (Transport &transport : transports) {
        if (transport.carries_data()) {
            accept_for(transport, situation, without_tcp);
        }
    }
}

} // namespace ucxkit::audit
