#include "tune/job/job_meter.h"

#include "common/child.h"
#include "common/disk.h"
#include "common/private_directory.h"
#include "tune/decision.h"
#include "tune/job/command.h"

#include <cmath>
#include <filesystem>
#include <fmt/format.h>
#include <fstream>
#include <regex>

namespace ucxkit::tune {
namespace {

/// std::regex recurses for each character, so of a longer line only the end is searched.
constexpr size_t longest_line = 4096;

std::regex compile(const std::string &metric)
{
    try {
        return std::regex(metric);
    } catch (const std::regex_error &) {
        throw std::runtime_error("--metric needs a regular expression, not '" + metric +
                                 "'; give one such as 'time: ([0-9.]+)'");
    }
}

/// The first group that matched, or else the first number. 0 if it has digits after a comma, as 1,900 has.
double number_in(const std::smatch &match)
{
    const auto group =
        std::find_if(match.begin() + 1, match.end(), [](const auto &each) { return each.matched; });
    const std::string text = group == match.end() ? match.str() : group->str();
    std::smatch number;
    if (!std::regex_search(text, number, std::regex(R"(-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?(,\d)?)")) ||
        number[3].matched) {
        return 0;
    }
    return strtod(number.str().c_str(), nullptr);
}

/// That of the last match; 0 if there is none. The search runs in a child, since a pattern can take for ever.
double metric_in(const std::string &file, const std::regex &metric)
{
    const auto print_last = [&] {
        double value = 0;
        std::ifstream output(file);
        for (std::string line; std::getline(output, line);) {
            line.erase(0, line.size() - std::min(line.size(), longest_line));
            for (std::sregex_iterator match(line.begin(), line.end(), metric), end; match != end; ++match) {
                value = number_in(*match);
            }
        }
        return printf("%a", value) > 0;
    };
    const auto limit = std::chrono::seconds(5 + std::filesystem::file_size(file) / 1'000'000);
    const ChildResult result = run_in_child(print_last, limit);
    if (result.end != ChildResult::End::succeeded) {
        throw std::runtime_error(
            "--metric takes too long on the command's output; give a simpler one, such as 'time: ([0-9.]+)'");
    }
    return strtod(result.output.c_str(), nullptr);
}

/// As in ', and its last line was "..."'; or "".
std::string last_words_in(const std::string &file)
{
    std::string last;
    std::ifstream output(file);
    for (std::string line; std::getline(output, line);) {
        // Open MPI frames its messages with dashes.
        last = std::any_of(line.begin(), line.end(), is_identifier) ? trim(line).substr(0, 200) : last;
    }
    return last.empty() ? "" : ", and its last line was \"" + last + "\"";
}

/// UCX logs "Version 1.22.0 (loaded from PATH)", or in 1.12 "UCP version is 1.12 (release 1)".
Library library_in(const std::string &log)
{
    Library library;
    std::smatch match;
    const std::regex version(R"(INFO +(?:Version|UCP version is) ([0-9.]+)(?: \(loaded from (.*)\))?)");
    for (const std::string &line : lines_of(log)) {
        if (line.size() < longest_line && std::regex_search(line, match, version)) {
            library.version = match[1];
            library.path = disk::real_path(match[2]).value_or(match[2]);
            break;
        }
    }
    return library;
}

std::string duration_text(double seconds)
{
    return seconds < 120 ? fmt::format("{:.{}f} s", seconds, seconds < 10 ? 1 : 0)
                         : fmt::format("{:.0f} minutes", seconds / 60);
}

class JobMeter : public Meter {
public:
    JobMeter(const Job &job, double seconds) : Meter(seconds), job_(job), metric_(compile(job.metric))
    {
        distances = {Distance::job};
    }

    /// The job's own log, since its launcher may choose another UCX, or other transports. It is not timed.
    std::string log_with(const Settings &settings) override
    {
        const PrivateDirectory logs;
        const Settings logging = {{"UCX_LOG_FILE", logs.path() + "/%h.%p"},
                                  {"UCX_LOG_FILE_FILTER", "*"},
                                  {"UCX_LOG_LEVEL", "info"},
                                  {"UCX_PROTO_INFO", "y"}};
        const bool is_first = first_seconds_ == 0;
        if (!run(settings, logging)) {
            throw Stopped(Answer::noisy, is_first
                                             ? "Nothing is proposed: the command did not end in time. "
                                               "If it does not hang, raise --seconds."
                                             : "Nothing is proposed: the time ran out. Raise --seconds.");
        }
        std::string log;
        for (const std::string &name : disk::list(logs.path())) {
            log += disk::read(logs.path() + "/" + name);
        }
        if (is_first) {
            library = library_in(log);
        }
        if (library.version.empty()) {
            throw std::runtime_error("the command never loaded and started UCX, or sets UCX_LOG_ variables "
                                     "of its own; see 'ucx-audit doctor "
                                     "PROGRAM', or if all its ranks run on other nodes, set TMPDIR to a "
                                     "directory that they share");
        }
        // UCX logs the configuration of each kind of endpoint.
        if (is_first && !contains(log, "ep_cfg[") && !contains(log, " cfg#")) {
            throw std::runtime_error(
                "the command loaded UCX, but connected nothing through it; see 'ucx-audit "
                "doctor PROGRAM' for how to make its MPI use UCX");
        }
        return log;
    }

    void expect(size_t runs) override
    {
        const double expected = static_cast<double>(runs) * first_seconds_;
        const double least = 4 * least_rounds * first_seconds_;
        announce(fmt::format("one run takes {}, so expect about {} more runs, in {}",
                             duration_text(first_seconds_), runs,
                             duration_text(std::min(expected, seconds_left()))));
        if (least > seconds_left()) {
            throw Stopped(Answer::noisy, fmt::format("Nothing is proposed: the time allows too few runs. "
                                                     "Give --seconds {:.0f}, or a shorter job.",
                                                     std::ceil(seconds_spent() + expected)));
        }
    }

    std::vector<Times> measure(const std::vector<Settings> &candidates) override
    {
        std::vector<Times> times(candidates.size());
        rounds_++;
        for (size_t turn = 0; turn < candidates.size(); turn++) {
            const size_t i = (rounds_ + turn) % candidates.size();
            const std::optional<double> figure = run(candidates[i], {});
            if (!figure) {
                return {};
            }
            announce(fmt::format("round {}: {:.4g}{} with {}", rounds_, *figure,
                                 job_.metric.empty() ? " s" : "", describe(candidates[i])));
            times[i][whole_job] = cost_or_metric(job_, *figure);
        }
        return times;
    }

private:
    /// Returns its wall time or metric, or nothing if the time has run out.
    std::optional<double> run(const Settings &settings, Settings variables)
    {
        if (seconds_left() < first_seconds_) {
            return std::nullopt;
        }
        const double patience = first_seconds_ == 0 ? INFINITY : 4 * first_seconds_ + 5;
        const std::string output = directory_.path() + "/output";
        variables.insert(settings.begin(), settings.end());
        const Run run = run_command(job_.command, variables, output, std::min(patience, seconds_left()));
        if (run.is_timed_out && run.seconds < patience) {
            return std::nullopt;
        }
        if (run.is_timed_out || !run.failure.empty()) {
            const std::string how = run.is_timed_out ? "hung for " + duration_text(patience) : run.failure;
            throw TrialFailed(settings, "the command " + how + last_words_in(output));
        }
        if (first_seconds_ == 0) {
            first_seconds_ = run.seconds;
        }
        const double figure = job_.metric.empty() ? run.seconds : metric_in(output, metric_);
        if (!std::isnormal(figure) || figure < 0) {
            throw TrialFailed(
                settings, "the command printed no number above 0 that --metric matches, written as 1900.5" +
                              last_words_in(output));
        }
        return figure;
    }

    Job job_;
    std::regex metric_;
    PrivateDirectory directory_;
    /// The wall time of the first run.
    double first_seconds_ = 0;
    size_t rounds_ = 0;
};

} // namespace

std::unique_ptr<Meter> meter_of_job(const Job &job, double seconds)
{
    return std::make_unique<JobMeter>(job, seconds);
}

} // namespace ucxkit::tune
