// Which paths are faults: those that fail, and those that are far slower than the hardware allows.
#include "doctor/selection.h"

namespace ucxkit::audit {
namespace {

using probe::Journey;
using probe::Place;

/// Whether tcp is the main way of some operation, and not only a second rail.
bool goes_over_tcp(const Journey &journey)
{
    return any_of(journey.transports, [&](const std::optional<Strings> &names) {
        return names && !names->empty() && names->front() == "tcp";
    });
}

bool is_shared_memory(const Transport &transport)
{
    return transport.name == "sysv" || transport.name == "posix";
}

class PathJudge {
public:
    PathJudge(const Situation &situation, const Needs &needs, Diagnosis &diagnosis)
        : situation_(situation), needs_(needs), diagnosis_(diagnosis)
    {
    }

    void judge(const Journey &journey)
    {
        const bool is_host = journey.memory == "host";
        const bool is_in_node = journey.route.place == Place::node;
        if (journey.failure) {
            judge_failure(journey);
        } else if (is_host && journey.route.handles_peer_errors) {
            judge_peer_errors(journey);
        } else if (is_host && is_in_node && journey.unreachable && !is_told(*journey.unreachable)) {
            report(Severity::warning, "no transport reaches a peer on this node: " + *journey.unreachable,
                   "let UCX_TLS take sm");
        } else if (is_host && goes_over_tcp(journey)) {
            judge_detour(
                "messages to " + describe(journey) + " go over tcp", Severity::warning,
                is_in_node ? is_shared_memory : [](const Transport &each) { return each.is_for_adapter(); });
        } else if (!is_host && is_in_node &&
                   journey.route.handles_peer_errors == situation_.subject.is_nixl()) {
            judge_between_gpus(journey);
        }
    }

    void report(Severity severity, const std::string &message, const std::string &remedy)
    {
        diagnosis_.findings.push_back({"paths", severity, message, remedy});
    }

private:
    bool is_told(const std::string &text) const
    {
        return any_of(diagnosis_.findings,
                      [&](const Finding &finding) { return ends_with(finding.message, text); });
    }

    /// Each job sends tagged messages from the host's memory, and --need tells whether it sends them across
    /// the network or from a GPU. Only NIXL is known to need more.
    Severity severity_of_failure(const Journey &journey) const
    {
        const bool is_host = journey.memory == "host";
        const bool is_asked_for = any_of(diagnosis_.transports, [&](const Transport &each) {
            return may_be_needed(each, needs_) &&
                   (is_host ? each.is_for_network() : each.is_for_memory(journey.memory));
        });
        if (!is_asked_for && !(is_host && journey.route.place == Place::node)) {
            return Severity::note;
        }
        const bool is_usual =
            !journey.route.handles_peer_errors && !journey.delivers_tags && (is_host || !needs_.empty());
        return is_usual || situation_.subject.is_nixl() ? Severity::error : Severity::warning;
    }

    void judge_failure(const Journey &journey)
    {
        const Severity severity = severity_of_failure(journey);
        const std::string what = ", UCX " + describe(*journey.failure);
        if (severity == Severity::error || !is_told(what)) {
            const std::string over = journey.suspects.empty() ? "" : " over " + join(journey.suspects, " ");
            report(severity, "for " + describe(journey) + over + what,
                   "correct what else this report names, or " + remedy_for_unexplained(situation_.settings));
        }
    }

    /// Shared memory cannot tell that a peer has died, so by default UCX leaves it out.
    void judge_peer_errors(const Journey &journey)
    {
        const bool has_shared_memory = any_of(diagnosis_.transports, [](const Transport &each) {
            return !each.obstacle && is_shared_memory(each);
        });
        if (journey.route.place != Place::node || !has_shared_memory ||
            !(journey.unreachable || goes_over_tcp(journey))) {
            return;
        }
        const Severity for_nixl = journey.unreachable ? Severity::error : Severity::warning;
        report(situation_.subject.is_nixl() ? for_nixl : Severity::note,
               std::string("with peer error handling, which NIXL asks for, ") +
                   (journey.unreachable ? "no transport reaches a peer on this node"
                                        : "messages inside this node go over tcp"),
               "set UCX_MM_ERROR_HANDLING=y");
    }

    /// Without NVLink, UCX by default keeps get off the direct way, which only NIXL is known to mind.
    void judge_between_gpus(const Journey &journey)
    {
        const std::string direct = journey.memory + "_ipc";
        for (const probe::Operation operation : probe::operations) {
            const Strings names = journey.transports_of(operation).value_or(Strings());
            if (!names.empty() && !has(names, direct)) {
                const bool is_get = operation == probe::Operation::get;
                return judge_detour(std::string(is_get ? "gets from " : "messages to ") + describe(journey) +
                                        " go over " + join(names, " "),
                                    is_get && !situation_.subject.is_nixl() ? Severity::note
                                                                            : Severity::warning,
                                    [&](const Transport &each) { return each.name == direct; });
            }
        }
    }

    /// `is_faster` picks the transports that should have carried the messages.
    void judge_detour(const std::string &loss, Severity severity,
                      const std::function<bool(const Transport &)> &is_faster)
    {
        Strings names;
        for (const Transport &transport : diagnosis_.transports) {
            if (is_faster(transport) && transport.has_hardware) {
                names.push_back(transport.name);
            }
        }
        if (names.empty()) {
            return;
        }
        const Transport &best = furthest_of(names, diagnosis_.transports);
        for (Finding &finding : diagnosis_.findings) {
            if (best.obstacle && finding.check == "transports" &&
                ends_with(finding.message, best.obstacle->reason)) {
                finding.message += ", so " + loss;
                return;
            }
        }
        severity = may_be_needed(best, needs_) ? severity : Severity::note;
        if (best.obstacle) {
            report(severity, loss + ", and not over " + best.name + ": " + best.obstacle->reason,
                   best.obstacle->remedy);
        } else {
            report(severity, loss + ", although " + best.name + " works", remedy_for_choice(loss, best));
        }
    }

    std::string remedy_for_choice(const std::string &loss, const Transport &faster) const
    {
        const std::string for_get = "UCX_CUDA_IPC_ENABLE_GET_ZCOPY";
        if (starts_with(loss, "gets") && !has(Strings{"", "on", "y"}, situation_.value_of(for_get))) {
            return "set " + for_get + "=on";
        }
        return faster.is_for_adapter() ? "set UCX_NET_DEVICES=" + join(faster.devices, ",")
                                       : remedy_for_unexplained(situation_.settings);
    }

    const Situation &situation_;
    const Needs &needs_;
    Diagnosis &diagnosis_;
};

} // namespace

std::string describe(const Journey &journey)
{
    return (journey.route.place == Place::node ? "a peer on this node" : "a peer across the network") +
           (journey.memory == "host" ? "" : " from " + journey.memory + " memory") +
           (journey.route.handles_peer_errors ? " with peer error handling" : "");
}

void judge_paths(const Situation &situation, const Needs &needs, Diagnosis &diagnosis)
{
    PathJudge judge(situation, needs, diagnosis);
    for (const Journey &journey : situation.trial->journeys) {
        judge.judge(journey);
    }
    // A GPU may be taken by a job, or serve one process at a time.
    for (const auto &[memory, failure] : situation.trial->gpu_failures) {
        judge.report(Severity::note,
                     "the paths from " + memory + " memory are unknown, since the trial " + describe(failure),
                     "run doctor while the GPU is free");
    }
}

} // namespace ucxkit::audit
