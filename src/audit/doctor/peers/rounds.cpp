// doctor --peers: this rank meets one partner in each round.
#include "doctor/peers/mailbox.h"
#include "doctor/start.h"
#include "probe/visit.h"

#include <fmt/format.h>

namespace ucxkit::audit {
namespace {

/// `own_failure` is empty unless this rank is known to have no UCX. It takes part all the same, so that its
/// partners need not wait.
PeerReport meet(int partner, bool leads, const probe::Plan &plan, Mailbox &mailbox, std::string &own_failure)
{
    std::optional<probe::Visit> visit;
    const auto fill = [&](Letter &letter, bool is_on_this_machine) {
        try {
            if (own_failure.empty()) {
                probe::Visit &started = visit ? *visit : visit.emplace(plan, [&] { mailbox.beat(); });
                letter.card = started.card(is_on_this_machine ? probe::Place::node : probe::Place::network);
            }
        } catch (const probe::Failure &failure) {
            own_failure = "UCX " + describe(failure);
        }
        letter.failure = own_failure;
    };
    // Both start UCX before they wait, so that the limit on the wait need not cover that.
    Letter unsent;
    fill(unsent, false);
    const auto [letter, is_answered] = mailbox.exchange(partner, fill);

    PeerReport report;
    report.rank = partner;
    if (!letter) {
        report.reason = fmt::format("it did not start within {} s", plan.limit.count());
        return report;
    }
    report.host = letter->host;
    report.is_local = mailbox.is_on_this_machine(*letter);
    if (!is_answered) {
        report.reason = fmt::format("it started, and then gave no answer for {} s", plan.limit.count());
    } else if (!own_failure.empty() || !letter->failure.empty()) {
        report.reason = own_failure.empty() ? "there, " + letter->failure : own_failure;
    } else {
        const probe::Meeting meeting = visit->meet(letter->card, leads);
        report.transports = meeting.transports;
        report.devices = meeting.devices;
        report.latency_us = meeting.latency_us;
        report.bandwidth_mb_s = meeting.bandwidth_mb_s;
        report.shared_core = meeting.shared_core;
        report.reason = meeting.failure ? std::optional("UCX " + describe(*meeting.failure)) : std::nullopt;
    }
    return report;
}

} // namespace

void meet_peers(const Situation &situation, const Host &host, Diagnosis &diagnosis)
{
    const Launch launch = launch_in(situation.subject.environment);
    Mailbox mailbox(host.meeting_place, launch, situation.node.name.value_or(""), host.run_limit);
    const PreparedPlan plan(situation, host);
    std::string own_failure =
        diagnosis.why_not_run.empty() ? "" : "UCX does not start, since " + diagnosis.why_not_run;
    diagnosis.rank = launch.rank;
    diagnosis.links.launch = launch.name;
    diagnosis.links.node = mailbox.machine();
    diagnosis.links.ranks = launch.size;
    std::vector<PeerReport> &reports = diagnosis.links.peers.emplace();
    for (const std::optional<int> &partner : partners_of(launch.rank, launch.size)) {
        if (!partner) {
            mailbox.sit_out();
            continue;
        }
        reports.push_back(meet(*partner, launch.rank < *partner, plan, mailbox, own_failure));
        // One rank cannot tell whose fault it is, and a launcher ends the others if it fails.
        if (const PeerReport &report = reports.back(); !report.is_reached()) {
            mailbox.give_up_on(*partner);
            diagnosis.findings.push_back(
                {"peers", Severity::warning,
                 fmt::format("rank {}{} is not reached: {}", report.rank,
                             report.host ? " on " + *report.host : "", *report.reason),
                 "add --json, and pipe all the reports into ucx-audit nodes to see whose fault it is"});
        }
    }
}

} // namespace ucxkit::audit
