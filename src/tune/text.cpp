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
    if (outcome.after.empty()) {
        return microseconds(outcome.before.at(cell));
    }
    return fmt::format("{:>8}{:>6}{:>6.2f}x", microseconds(outcome.before.at(cell)),
                       microseconds(outcome.after.at(cell)), speed_of(outcome.before, outcome.after, cell));
}

std::string table_of(const Outcome &outcome, Distance distance)
{
    const bool compares = !outcome.after.empty();
    const int width = compares ? 21 : 11;
    std::string table =
        fmt::format("Microseconds {}, {}:\n       ", describe(distance),
                    compares ? "before and after all the settings below, and the gain in speed"
                             : "with the present settings");
    for (const Pattern pattern : node_patterns) {
        table += fmt::format("{:>{}}", name_of(pattern), width);
    }
    for (size_t size = smallest_size; size <= largest_size; size *= 2) {
        table += fmt::format("\n{:>7}", size_text(size));
        for (const Pattern pattern : node_patterns) {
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
    if (report.output.empty() || report.outcome.answer != Answer::proposed) {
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

std::string times_of(const Job &job, const Outcome &outcome)
{
    const auto typical = [&](const Samples &samples) {
        return fmt::format("{:.4g}", cost_or_metric(job, median_of(samples.at(whole_job))));
    };
    return fmt::format("{}: {} with the present settings{}\n\n",
                       job.metric.empty() ? "Seconds" : "The metric", typical(outcome.before),
                       outcome.after.empty() ? "" : ", and " + typical(outcome.after) + " with those below");
}

std::string how_to_launch(const std::vector<Proposal> &proposals)
{
    std::string exports;
    std::string open_mpi = "  Open MPI: mpirun";
    std::string mpich = "  MPICH:    mpiexec";
    std::string slurm = "  Slurm:    srun --export=ALL";
    for (const Proposal &proposal : proposals) {
        const std::string assignment = proposal.name + "=" + proposal.value;
        exports += "export " + assignment + "\n";
        open_mpi += " -x " + assignment;
        mpich += " -genv " + proposal.name + " " + proposal.value;
        slurm += "," + assignment;
    }
    const bool is_for_one_node =
        std::any_of(proposals.begin(), proposals.end(), [](const Proposal &proposal) {
            return !proposal.withheld_because.empty() && !proposal.yields_to_edit;
        });
    return std::string(is_for_one_node ? "Only for a job within one node, put" : "Put") +
           " this before the command:\n" + exports + "Or tell the launcher:\n" +
           join({open_mpi, mpich, slurm}, " ...\n") + " ...\n\n";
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
    const bool is_job = !report.job.command.empty();
    const std::string &path = report.library.path;
    std::string text =
        printable("UCX " + report.library.version + (path.empty() ? "" : " in " + directory_of(path)) +
                  (is_job ? "" : fmt::format(", on cores {}", fmt::join(report.cores, ", "))));
    text = report.library.version.empty() ? "" : text + "\n\n";
    for (const Distance distance : distances_in(outcome.before)) {
        text += is_job ? times_of(report.job, outcome) : table_of(outcome, distance);
    }
    for (const std::string &sentence : outcome.dropped) {
        text += printable(sentence) + "\n";
    }
    text += outcome.dropped.empty() ? "" : "\n";
    for (const Proposal &proposal : outcome.proposals) {
        text += proposal.name + "=" + proposal.value + "\n";
        for (const std::string &part : {proposal.evidence, proposal.cost}) {
            text += part.empty() ? "" : "  " + replace_all(part, ". ", ".\n  ") + "\n";
        }
        text += "  " + fate_of(proposal, report) + "\n\n";
    }
    if (is_job && !outcome.proposals.empty()) {
        text += how_to_launch(outcome.proposals);
    }
    for (const Entry &entry : report.kept) {
        text += note_on_kept(entry) + "\n";
    }
    return text + outcome.summary + "\n";
}

} // namespace ucxkit::tune
