#include "tune/report.h"

#include "common/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ucxkit::tune {
namespace {

std::string microseconds(const std::vector<double> &nanoseconds)
{
    const double time = median_of(nanoseconds) / 1000;
    return fmt::format("{:.{}f}", time, time < 1 ? 3 : time < 10 ? 2 : time < 100 ? 1 : 0);
}

std::string table_cell(const Outcome &outcome, const Cell &cell)
{
    if (outcome.before.count(cell) == 0) {
        return "-";
    }
    if (outcome.after.empty()) {
        return microseconds(outcome.before.at(cell));
    }
    return fmt::format("{:>8}{:>6}{:>6.2f}x", microseconds(outcome.before.at(cell)),
                       microseconds(outcome.after.at(cell)),
                       speed_of(outcome.before, outcome.after, cell).typical);
}

std::string table_of(const Outcome &outcome, Distance distance)
{
    const bool compares = !outcome.after.empty();
    const int width = compares ? 21 : 11;
    std::string table =
        fmt::format("Microseconds {}, {}:\n       ", describe(Distances{distance}),
                    compares ? "before and after all the settings below, and the gain in speed"
                             : "with the present settings");
    for (const Pattern pattern : all_patterns) {
        table += fmt::format("{:>{}}", name_of(pattern), width);
    }
    for (const size_t size : all_sizes()) {
        if (outcome.before.count({all_patterns.front(), size, distance}) == 0) {
            continue;
        }
        table += fmt::format("\n{:>7}", size_text(size));
        for (const Pattern pattern : all_patterns) {
            table += fmt::format("{:>{}}", table_cell(outcome, {pattern, size, distance}), width);
        }
    }
    return table + "\n\n";
}

std::string fate_of(const Proposal &proposal, const Report &report)
{
    if (proposal.yields_to_edit) {
        return "Not written, since " + proposal.withheld_because + ".";
    }
    if (!proposal.withheld_because.empty()) {
        return "Only --single-node writes it, since " + proposal.withheld_because + ".";
    }
    if (report.output.empty()) {
        return "To write it, give --output a ucx.conf.";
    }
    const bool is_overridden = getenv(proposal.name.c_str()) != nullptr;
    return "Written to " + printable(report.output) + "." +
           (is_overridden ? " Unset it in the environment, which wins over that." : "");
}

std::string note_on_kept(const Entry &entry)
{
    const std::string harm = harm_of(entry);
    return printable(fmt::format("Kept {}={} in line {}, since that entry may have been edited. {}",
                                 entry.name, entry.value, entry.line,
                                 harm.empty() ? "Delete that line to let ucx-tune set it."
                                              : "Delete that line: it " + harm + "."));
}

const char *conclusion_of(Outcome::Answer answer)
{
    switch (answer) {
    case Outcome::Answer::proposed:
        return "These settings were measured on this machine, and hold for this machine.";
    case Outcome::Answer::right_as_is:
        return "The present settings are right here: nothing that was tried is sure to gain without a loss.";
    case Outcome::Answer::needs_distance:
        return "Keep the present settings for cores at any distance. With --distance, others may gain.";
    case Outcome::Answer::too_noisy:
        return "Nothing is proposed: this machine is too noisy to tell in this time. Raise --seconds.";
    case Outcome::Answer::too_busy:
        break;
    }
    return "Nothing is proposed: this machine is too busy to tell. Run it when the node is idle, or choose "
           "idle cores with taskset. "
           "If they are idle and virtual, their host is busy: try again later.";
}

} // namespace

std::string removals_as_text(const Report &report)
{
    std::string text;
    for (const Entry &entry : report.removed) {
        text += printable(fmt::format("Removed {}={} from {}. An earlier ucx-tune wrote it, and it {}.",
                                      entry.name, entry.value, report.output, harm_of(entry))) +
                "\n";
    }
    return text;
}

std::string as_text(const Report &report)
{
    const Outcome &outcome = report.outcome;
    std::string text =
        fmt::format("UCX {} in {}, on cores {}\n\n", report.library.version,
                    printable(directory_of(report.library.path)), fmt::join(report.cores, ", "));
    for (const Distance distance : distances_in(outcome.before)) {
        text += table_of(outcome, distance);
    }
    for (const std::string &sentence : outcome.dropped) {
        text += printable(sentence) + "\n";
    }
    text += outcome.dropped.empty() ? "" : "\n";
    for (const Proposal &proposal : outcome.proposals) {
        text += fmt::format("{}={}\n  {}\n  {}\n  {}\n\n", proposal.name, proposal.value, proposal.evidence,
                            proposal.cost, fate_of(proposal, report));
    }
    for (const Entry &entry : report.kept) {
        text += note_on_kept(entry) + "\n";
    }
    return text + conclusion_of(outcome.answer) + "\n";
}

} // namespace ucxkit::tune
