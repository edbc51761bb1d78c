#include "common/command_line.h"
#include "common/disk.h"
#include "common/error.h"
#include "probe/library.h"
#include "tune/files.h"
#include "tune/report.h"

#include <ctime>
#include <iostream>

namespace ucxkit::tune {
namespace {

constexpr int could_not_tell = 1;
constexpr int could_not_measure = 2;
constexpr const char *oldest_version = "1.12";

constexpr const char *usage =
    R"(Usage: ucx-tune [--output FILE] [--single-node] [--distance near|far]
                [--json] [--chart FILE] [--seconds N]
Measures UCX between cores of this node, and proposes the settings that make it faster.

  --output FILE   Write them to this ucx.conf, and keep its other lines and your edits;
                  remove the harmful entries of an earlier ucx-tune
  --single-node   Needed to write them, since they also govern the network and GPU memory
  --distance near|far
                  Tune only for cores that share an L3 cache (near), or that do not (far)
  --json          Print JSON
  --chart FILE    Draw the times before and after, as SVG
  --seconds N     Stop measuring after this time; by default, 110
  --help, --version

It tunes the UCX in LD_LIBRARY_PATH, or else the one that it was installed with.
Settings measured on one machine hold for that machine.

Examples:
  srun --exclusive ucx-tune
  ucx-tune --single-node --output /etc/ucx/ucx.conf

Exit status: 0 it has an answer, 1 too busy or noisy to tell, 2 could not measure or wrong usage.
)";

struct Request {
    std::string output;
    std::string chart;
    Aim aim;
    bool json = false;
    int seconds = 110;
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

Distance parse_distance(const std::string &text)
{
    for (const Distance distance : all_distances) {
        if (text == name_of(distance)) {
            return distance;
        }
    }
    misuse("--distance needs near or far, not '" + text + "'");
}

std::string parse_path(const std::string &text)
{
    if (text.empty() || text.front() == '-') {
        misuse("--output, --chart, --distance and --seconds each need a value");
    }
    return text;
}

/// Nothing if it has answered --help or --version.
std::optional<Request> parse(const Strings &arguments)
{
    Request request;
    cli::Parser parser("ucx-tune", "");
    cli::Command program = parser.program();
    program.replace_help(usage);
    program.add("--output", [&](const std::string &value) { request.output = parse_path(value); });
    program.add("--chart", [&](const std::string &value) { request.chart = parse_path(value); });
    program.add("--seconds", [&](const std::string &value) { request.seconds = parse_seconds(value); });
    program.add("--distance",
                [&](const std::string &value) { request.aim.distances = {parse_distance(value)}; });
    program.add("--single-node", request.aim.single_node);
    program.add("--json", request.json);
    return parser.parse(parser.spelled_out(arguments)) ? std::optional(request) : std::nullopt;
}

/// Throws if there is no UCX that can be tuned.
Library load_library()
{
    Library library = probe::examine({UCP_LIBRARY}, std::chrono::seconds(20));
    if (library.failure && library.version.empty()) {
        throw std::runtime_error("cannot load UCX: " + *library.failure +
                                 "; name its lib directory in LD_LIBRARY_PATH");
    }
    if (is_older(library.version, oldest_version)) {
        throw std::runtime_error(library.path + " is UCX " + library.version + "; name " + oldest_version +
                                 " or later in LD_LIBRARY_PATH");
    }
    if (library.failure) {
        throw std::runtime_error(library.path + " does not start: " + *library.failure +
                                 "; run 'ucx-audit doctor'");
    }
    // Each trial inherits this, and calibrating can take longer than a whole round.
    probe::load({UCP_LIBRARY});
    probe::calibrate_clock();
    return library;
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
    const std::string after = with_proposals(before, report.outcome.proposals, report.library, today());
    if (after != before) {
        save(path, after);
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
    report.library = load_library();
    const std::vector<Cores> pairs = choose_pairs();
    for (const Cores &pair : pairs) {
        report.cores.insert(pair.begin(), pair.end());
    }
    report.outcome = search(*meter_of_this_node(pairs, request.seconds), report.library, request.aim);
    const Outcome::Answer answer = report.outcome.answer;
    const bool has_answer = answer != Outcome::Answer::too_noisy && answer != Outcome::Answer::too_busy;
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
