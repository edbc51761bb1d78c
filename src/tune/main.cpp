#include "base/error.h"
#include "base/text.h"
#include "conf.h"
#include "files.h"
#include "measure/node_meter.h"
#include "report.h"

#include <ctime>
#include <getopt.h>
#include <iostream>

namespace tune {
namespace {

constexpr int could_not_tell = 1;
constexpr int could_not_measure = 2;

constexpr const char *usage =
    R"(Usage: ucx-tune [--output FILE] [--single-node] [--distance near|far]
                [--json] [--chart FILE] [--seconds N]
Measures UCX between cores of this node, and proposes the settings that make it faster.

  --output FILE   Write them to this ucx.conf, and keep its other lines
  --single-node   Also write those that govern the network or GPU memory
  --distance near|far
                  Tune only for cores that share a cache, or that do not; by default, for both
  --json          Print JSON
  --chart FILE    Draw the times before and after, as SVG
  --seconds N     Stop measuring after this time; by default, 110
  --help, --version

It tunes the UCX in LD_LIBRARY_PATH, or else the one that it was installed with.
Settings measured on one machine hold for that machine.

Examples:
  srun --exclusive ucx-tune
  ucx-tune --output /etc/ucx/ucx.conf

Exit status: 0 it has an answer, 1 too busy or noisy to tell, 2 could not measure or wrong usage.
)";

struct Request {
    std::string output;
    std::string chart;
    Aim aim;
    bool json = false;
    int seconds = 110;
    /// What to print instead of measuring.
    std::string reply;
};

[[noreturn]] void misuse(const std::string &problem)
{
    throw std::runtime_error(problem + "; see ucx-tune --help");
}

int parse_seconds(const std::string &text)
{
    const bool is_number = text.size() <= 6 && std::all_of(text.begin(), text.end(), audit::is_digit);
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

Request parse(int argc, char **argv)
{
    constexpr std::array<option, 9> options = {{{"output", required_argument, nullptr, 'o'},
                                                {"chart", required_argument, nullptr, 'c'},
                                                {"seconds", required_argument, nullptr, 's'},
                                                {"distance", required_argument, nullptr, 'd'},
                                                {"single-node", no_argument, nullptr, 'n'},
                                                {"json", no_argument, nullptr, 'j'},
                                                {"help", no_argument, nullptr, 'h'},
                                                {"version", no_argument, nullptr, 'v'}}};
    Request request;
    for (int letter = 0; (letter = getopt_long(argc, argv, ":h", options.data(), nullptr)) != -1;) {
        const bool lacks_value = letter == ':' || (optarg != nullptr && (*optarg == '\0' || *optarg == '-'));
        if (lacks_value) {
            misuse("--output, --chart, --distance and --seconds each need a value");
        }
        switch (letter) {
        case 'o':
            request.output = optarg;
            break;
        case 'c':
            request.chart = optarg;
            break;
        case 's':
            request.seconds = parse_seconds(optarg);
            break;
        case 'd':
            request.aim.distances = {parse_distance(optarg)};
            break;
        case 'n':
            request.aim.single_node = true;
            break;
        case 'j':
            request.json = true;
            break;
        case 'h':
            request.reply = usage;
            break;
        case 'v':
            request.reply = "ucx-tune " UCXKIT_VERSION "\n";
            break;
        default:
            misuse(std::string("unknown option '") + argv[optind - 1] + "'");
        }
    }
    if (optind < argc) {
        misuse(std::string("unexpected argument '") + argv[optind] + "'");
    }
    return request;
}

/// Before the measuring, whose minutes would be lost.
void check_files(const Request &request)
{
    if (!request.output.empty() && audit::contains(open_for_writing(request.output), {"\0", 1})) {
        throw audit::InputError(request.output, "is not text that UCX can read; save it as UTF-8");
    }
    const std::string picture = request.chart.empty() ? "" : open_for_writing(request.chart);
    if (!picture.empty() && !audit::starts_with(picture, "<svg ")) {
        throw audit::InputError(request.chart, "is not a chart, and would be lost; name another file");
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

void write_conf(const Report &report)
{
    // Read anew, since someone may have edited it meanwhile.
    const std::string before = open_for_writing(report.output);
    const std::string after = with_proposals(before, report.outcome.proposals, report.library, today());
    if (after != before) {
        save(report.output, after);
    }
}

int run(const Request &request)
{
    check_files(request);
    Report report{examine_library(), {}, {}, {}};
    const std::vector<Cores> pairs = choose_pairs();
    for (const Cores &pair : pairs) {
        report.cores.insert(pair.begin(), pair.end());
    }
    NodeMeter meter(pairs, request.seconds);
    report.outcome = search(meter, report.library, request.aim);
    const Outcome::Answer answer = report.outcome.answer;
    const bool has_answer = answer != Outcome::Answer::too_noisy && answer != Outcome::Answer::too_busy;
    if (has_answer && !request.output.empty()) {
        report.output = request.output;
        write_conf(report);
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
} // namespace tune

int main(int argc, char **argv)
{
    try {
        const tune::Request request = tune::parse(argc, argv);
        std::cout << request.reply;
        return request.reply.empty() ? tune::run(request) : 0;
    } catch (const std::exception &error) {
        std::cerr << "ucx-tune: " << audit::printable(error.what()) << '\n';
        return tune::could_not_measure;
    }
}
