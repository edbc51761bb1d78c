#include "common/command_line.h"
#include "common/disk.h"
#include "common/error.h"
#include "common/private_directory.h"
#include "tune/candidates.h"
#include "tune/files.h"
#include "tune/measure/node_meter.h"
#include "tune/report.h"

#include <ctime>
#include <iostream>

namespace ucxkit::tune {
namespace {

constexpr int could_not_tell = 1;
constexpr int could_not_measure = 2;

constexpr const char *usage =
    R"(Usage: ucx-tune [OPTION...] [--distance near|far] [--chart FILE]
       ucx-tune [OPTION...] [--metric REGEX [--higher-is-better]] -- COMMAND...
Proposes the settings that make UCX faster between the cores of this node, or for the job COMMAND.

  --output FILE   Write them to this ucx.conf, and keep its other lines and your edits;
                  remove the harmful entries of an earlier ucx-tune
  --single-node   Also write those that affect the network and GPU memory
  --try NAME      Also try this variable, such as UCX_ZCOPY_THRESH
  --json          Print JSON
  --seconds N     Stop measuring after this time; by default 110, or 3600 for a job
  --distance near|far
                  Tune only for cores that share an L3 cache (near), or that do not (far);
                  a virtual machine needs it
  --chart FILE    Draw the times before and after, as SVG
  --metric REGEX  Compare the number that this finds last in the job's output, not its wall time
  --higher-is-better
                  That number is a rate
  --help, --version

For the node, it tunes the UCX in LD_LIBRARY_PATH, or else the one that it was installed with.
A job is run about 40 times, with the UCX that it loads.
Settings measured on one machine hold for that machine.

Examples:
  srun --exclusive ucx-tune --output /opt/ucx/etc/ucx/ucx.conf
  ucx-tune --metric 'Gflops: ([0-9.]+)' --higher-is-better -- mpirun -n 8 ./solver

Exit status: 0 it has an answer, 1 it could not tell, 2 could not measure or wrong usage.
)";

struct Request {
    std::string output;
    std::string chart;
    /// "near", "far" or "".
    std::string distance;
    Aim aim;
    Job job;
    bool json = false;
    std::optional<int> seconds;
};

[[noreturn]] void misuse(const std::string &problem)
{
    throw std::runtime_error(problem + "; see ucx-tune --help");
}

int parse_seconds(const std::string &text)
{
    const bool is_number =
        !text.empty() && text.size() <= 6 && std::all_of(text.begin(), text.end(), is_digit);
    if (!is_number || std::stoi(text) == 0) {
        misuse("--seconds needs a whole number above 0, not '" + text + "'");
    }
    return std::stoi(text);
}

std::string parse_choice(const std::string &option, const std::string &text, const Strings &choices)
{
    if (!has(choices, text)) {
        misuse(option + " needs " + join(choices, " or ") + ", not '" + text + "'");
    }
    return text;
}

std::string parse_path(const std::string &text)
{
    if (text.empty() || text.front() == '-') {
        misuse("--output and --chart each need a value");
    }
    return text;
}

/// Nothing if it has answered --help or --version.
std::optional<Request> parse(const Strings &arguments)
{
    Request request;
    Strings names;
    for (const Knob &knob : all_knobs()) {
        names.push_back(knob.name);
    }
    cli::Parser parser("ucx-tune", "");
    cli::Command program = parser.program();
    program.replace_help(usage);
    program.add("--output", [&](const std::string &value) { request.output = parse_path(value); });
    program.add("--chart", [&](const std::string &value) { request.chart = parse_path(value); });
    program.add("--seconds", [&](const std::string &value) { request.seconds = parse_seconds(value); });
    program.add("--distance", [&](const std::string &value) {
        request.distance = parse_choice("--distance", value, {"near", "far"});
    });
    program.add("--try", [&](const std::string &value) {
        request.aim.named.push_back(parse_choice("--try", value, names));
    });
    program.add("--metric", request.job.metric, "");
    program.add("--higher-is-better", request.job.higher_is_better);
    program.add("--single-node", request.aim.single_node);
    program.add("--json", request.json);
    const auto dashes = std::find(arguments.begin(), arguments.end(), "--");
    if (!parser.parse(parser.spelled_out({arguments.begin(), dashes}))) {
        return std::nullopt;
    }
    if (dashes != arguments.end()) {
        request.job.command.assign(dashes + 1, arguments.end());
    }
    if (request.job.command.empty() && (dashes != arguments.end() || !request.job.metric.empty())) {
        misuse("a job needs its command after --");
    }
    if (request.job.higher_is_better && request.job.metric.empty()) {
        misuse("--higher-is-better needs --metric");
    }
    if (!request.job.command.empty() && !(request.distance.empty() && request.chart.empty())) {
        misuse("--distance and --chart are for the node, not for a job");
    }
    return request;
}

std::string open_conf(const std::string &path)
{
    std::string text = open_for_writing(path);
    if (contains(text, {"\0", 1})) {
        throw InputError(path, "is not text that UCX can read; save it as UTF-8");
    }
    disk::check_size_of_settings(path, text);
    return text;
}

/// Before the measuring, whose minutes would be lost.
void check_chart(const Request &request)
{
    const std::string picture = request.chart.empty() ? "" : open_for_writing(request.chart);
    if (!picture.empty() && !starts_with(picture, "<svg ")) {
        throw InputError(request.chart, "is not a chart, and would be lost; name another file");
    }
    if (!request.chart.empty() && request.chart == request.output) {
        misuse("--output and --chart need a file each");
    }
}

std::string today()
{
    const time_t now = time(nullptr);
    std::array<char, 16> date{};
    return {date.data(), strftime(date.data(), date.size(), "%F", localtime(&now))};
}

/// Before UCX starts: it may read this file, and then fail to start, or be measured with these entries.
void remove_harmful_entries(const Request &request, Report &report)
{
    const std::string text = open_conf(request.output);
    report.removed = harmful_entries(text);
    if (!report.removed.empty()) {
        save(request.output, without_entries(text, report.removed));
        report.output = request.output;
        (request.json ? std::cerr : std::cout) << removals_as_text(report) << std::flush;
    }
}

void write_proposals(const std::string &path, Report &report)
{
    // Read anew, since someone may have edited it meanwhile.
    const std::string before = open_conf(path);
    yield_to_edits(report.outcome.proposals, edited_entries(before), report.library);
    std::string text = before;
    std::vector<Proposal> &proposals = report.outcome.proposals;
    if (report.outcome.replaces_thresholds && !proposals.empty() &&
        proposals.front().withheld_because.empty()) {
        const std::vector<Entry> replaced = threshold_entries(before, report.library);
        text = without_entries(before, replaced);
        for (const Entry &entry : replaced) {
            report.outcome.dropped.push_back("Removed " + entry.name + "=" + entry.value +
                                             ", which the new setting replaces.");
        }
        append(report.removed, replaced);
    }
    text = with_proposals(text, proposals, report.library, today());
    if (text != before) {
        save(path, text);
    }
    for (Proposal &proposal : proposals) {
        if (const size_t line = line_of_users_own(text, proposal.name);
            line != 0 && proposal.withheld_because.empty()) {
            proposal.cost += " It overrides your own line " + std::to_string(line) + " in that file.";
        }
    }
    report.output = path;
}

int run(const Request &request)
{
    check_chart(request);
    Report report;
    if (!request.output.empty()) {
        remove_harmful_entries(request, report);
    }
    // Ctrl-C ends the program only after the report, when its processes and files are gone.
    const DeferredSignals signals;
    const std::unique_ptr<Meter> meter =
        request.job.command.empty()
            ? meter_of_this_node(UCP_LIBRARY, request.distance, request.seconds.value_or(110))
            : meter_of_job(request.job, request.seconds.value_or(3600));
    Aim aim = request.aim;
    aim.is_for_every_ucx = !request.output.empty() && is_conf_in_home(request.output);
    for (const Entry &entry :
         threshold_entries(request.output.empty() ? "" : open_conf(request.output), meter->library)) {
        aim.old_thresholds.push_back(entry.name);
    }
    report.outcome = search(*meter, aim);
    report.library = meter->library;
    report.cores = meter->cores;
    report.job = request.job;
    const bool has_answer =
        has(std::array{Answer::proposed, Answer::right, Answer::needs_distance}, report.outcome.answer);
    if (!request.output.empty()) {
        if (has_answer) {
            write_proposals(request.output, report);
        }
        report.kept = edited_entries(open_conf(request.output));
    }
    if (!request.chart.empty() && !report.outcome.before.empty()) {
        save(request.chart, as_chart(report));
    }
    if (!(std::cout << (request.json ? as_json(report) : as_text(report)) << std::flush)) {
        throw std::runtime_error("cannot write the output");
    }
    return has_answer ? 0 : could_not_tell;
}

} // namespace
} // namespace ucxkit::tune

int main(int argc, char **argv)
{
    try {
        const auto request = ucxkit::tune::parse(ucxkit::Strings(argv + 1, argv + argc));
        return request ? ucxkit::tune::run(*request) : 0;
    } catch (const std::exception &error) {
        std::cerr << "ucx-tune: " << ucxkit::printable(error.what()) << '\n';
        return ucxkit::tune::could_not_measure;
    }
}
