// Which paths are faults: those that fail, and those that are far slower than the hardware allows.
#include "doctor/selection.h"

namespace ucxkit::audit {
namespace {

using probe::Journey;
using probe::Place;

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
        } else if (is_host && is_in_node && journey.unreachable) {
            report(Severity::warning, "no transport reaches a peer on this node: " + *journey.unreachable,
                   "let UCX_TLS take sm");
        } else if (!journey.uses("tcp") || journey.route.handles_peer_errors) {
            return;
        } else if (is_host && is_in_node) {
            judge_tcp(journey,
                      [](const Transport &each) { return each.name == "sysv" || each.name == "posix"; });
        } else if (is_host) {
            judge_tcp(journey, [](const Transport &each) { return each.is_for_adapter(); });
        } else if (is_in_node) {
            judge_tcp(journey, [&](const Transport &each) { return each.name == journey.memory + "_ipc"; });
        }
    }

    void report(Severity severity, const std::string &message, const std::string &remedy)
    {
        diagnosis_.findings.push_back({"paths", severity, message, remedy});
    }

private:
    /// Only NIXL is known to ask for peer error handling, and not each job sends from a GPU.
    void judge_failure(const Journey &journey)
    {
        const bool is_usual =
            journey.memory == "host" && (!journey.route.handles_peer_errors || situation_.subject.is_nixl());
        const std::string over = journey.suspects.empty() ? "" : " over " + join(journey.suspects, " ");
        const std::string what = over + ", UCX " + describe(*journey.failure);
        const auto says_the_same = [&](const Finding &finding) { return ends_with(finding.message, what); };
        if (!is_usual && any_of(diagnosis_.findings, says_the_same)) {
            return;
        }
        report(is_usual ? Severity::error : Severity::warning, "for " + describe(journey) + what,
               journey.suspects.empty()
                   ? "run your program with UCX_LOG_LEVEL=debug for more"
                   : "correct what else this report names, or leave that transport out of UCX_TLS");
    }

    /// Shared memory cannot tell that a peer has died, so by default UCX leaves it out.
    void judge_peer_errors(const Journey &journey)
    {
        const bool has_shared_memory = any_of(diagnosis_.transports, [](const Transport &each) {
            return !each.obstacle && (each.name == "sysv" || each.name == "posix");
        });
        if (journey.route.place != Place::node || !has_shared_memory ||
            !(journey.unreachable || journey.uses("tcp"))) {
            return;
        }
        const Severity for_nixl = journey.unreachable ? Severity::error : Severity::warning;
        report(situation_.subject.is_nixl() ? for_nixl : Severity::note,
               std::string("with peer error handling, which NIXL asks for, ") +
                   (journey.unreachable ? "no transport reaches a peer on this node"
                                        : "messages inside this node go over tcp"),
               "set UCX_MM_ERROR_HANDLING=y");
    }

    /// `is_faster` picks the transports that should have carried the messages.
    template <typename Test> void judge_tcp(const Journey &journey, Test is_faster)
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
        const std::string loss = "messages to " + describe(journey) + " go over tcp";
        for (Finding &finding : diagnosis_.findings) {
            if (best.obstacle && finding.check == "transports" &&
                ends_with(finding.message, best.obstacle->reason)) {
                finding.message += ", so " + loss;
                return;
            }
        }
        const Severity severity = may_be_needed(best, needs_) ? Severity::warning : Severity::note;
        if (best.obstacle) {
            report(severity, loss + ", and not over " + best.name + ": " + best.obstacle->reason,
                   best.obstacle->remedy);
        } else {
            report(severity, loss + ", although " + best.name + " works", remedy_for_choice(journey, best));
        }
    }

    std::string remedy_for_choice(const Journey &journey, const Transport &faster) const
    {
        const std::string for_get = "UCX_CUDA_IPC_ENABLE_GET_ZCOPY";
        const Strings gets = journey.transports_of(probe::Operation::get).value_or(Strings());
        if (journey.memory == "cuda" && has(gets, "tcp") &&
            !has(Strings{"", "on", "y"}, situation_.value_of(for_get))) {
            return "set " + for_get + "=on";
        }
        return faster.is_for_adapter() ? "set UCX_NET_DEVICES=" + join(faster.devices, ",")
                                       : "leave tcp out of UCX_TLS";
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
