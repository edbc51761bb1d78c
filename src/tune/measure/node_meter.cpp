#include "tune/measure/node_meter.h"

#include "common/disk.h"
#include "common/private_directory.h"
#include "tune/measure/cores.h"

#include <fmt/format.h>
#include <thread>
#include <unistd.h>

namespace ucxkit::tune {
namespace {

/// The slowest cell takes about a tenth of a second.
constexpr std::chrono::seconds longest_silence(5);
/// In seconds. A load that lasts longer is not a daemon's.
constexpr double longest_load = 5;

/// A UCX with private sonames in LD_LIBRARY_PATH has another name, unless that path has `usual` too.
std::string libucp_to_load(const std::string &usual)
{
    Strings others;
    for (const std::string &directory : split(disk::environment("LD_LIBRARY_PATH"), ':')) {
        for (const std::string &name : disk::list_as_stored(directory)) {
            if (name == usual) {
                return usual;
            }
            if (name == "libucp.so.0" || matches("libucp-*.so.0", name)) {
                others.push_back(name);
            }
        }
    }
    return others.empty() ? usual : others.front();
}

Library load_library(const std::string &libucp)
{
    Library library = probe::examine({libucp}, std::chrono::seconds(20));
    if (library.failure && library.version.empty()) {
        throw std::runtime_error("cannot load UCX: " + *library.failure +
                                 "; name its lib directory in LD_LIBRARY_PATH");
    }
    if (is_older(library.version, "1.12")) {
        throw std::runtime_error(library.path + " is UCX " + library.version +
                                 "; name 1.12 or later in LD_LIBRARY_PATH");
    }
    if (library.failure) {
        throw std::runtime_error(library.path + " does not start: " + *library.failure +
                                 "; run 'ucx-audit doctor'");
    }
    // Each trial inherits this, which can take longer than a whole round.
    probe::load({libucp});
    probe::calibrate_clock();
    return library;
}

/// Returns the leader's answer.
std::string hear(probe::Pair &trial, const Settings &settings, const std::string &occasion)
{
    try {
        stop_if_interrupted();
        return trial.hear(longest_silence, stop_if_interrupted)[0];
    } catch (const probe::CrewFailed &failure) {
        throw TrialFailed(settings, fmt::format("UCX {} {}", failure.what(), occasion));
    }
}

class NodeMeter : public Meter {
public:
    NodeMeter(const std::string &libucp, const std::string &distance, double seconds) : Meter(seconds)
    {
        library = load_library(libucp_to_load(libucp));
        choose_cores(distance);
        // A process that is killed while it starts leaves the files of its shared memory behind.
        const std::string given = disk::environment("UCX_POSIX_DIR");
        const std::string parent = given.empty() ? "/dev/shm" : given;
        if (access(parent.c_str(), W_OK) == 0) {
            setenv("UCX_POSIX_DIR", directory_.emplace(parent).path().c_str(), 1);
        }
    }

    std::string log_with(const Settings &settings) override
    {
        probe::Pair trial([&](const probe::Pair::Member &member) { probe::log_protocols(member, settings); });
        hear(trial, settings, "while it chose its protocols");
        return trial.output();
    }

    /// Repeats a round if something else had the cores, or the host had moved them.
    std::vector<Times> measure(const std::vector<Settings> &candidates) override
    {
        for (double free_at = seconds_spent(); seconds_left() > 0;) {
            stop_if_interrupted();
            const double start = seconds_spent();
            std::vector<Times> times(candidates.size());
            if (is_undisturbed() && try_round(candidates, times)) {
                if (times.empty() || !times[0].empty()) {
                    return times;
                }
                if (seconds_misplaced_ == 0) {
                    announce("waiting for the host to move these virtual cores");
                }
                std::this_thread::sleep_for(std::chrono::milliseconds(200));
                free_at = seconds_spent();
                seconds_misplaced_ += free_at - start;
            } else {
                seconds_busy_ += seconds_spent() - start;
            }
            const bool stays_busy = seconds_spent() - free_at > longest_load;
            if (stays_busy || seconds_busy_ + seconds_misplaced_ > seconds_ / 2 || seconds_left() <= 0) {
                give_up(stays_busy || seconds_busy_ > seconds_misplaced_);
            }
        }
        return {};
    }

private:
    void choose_cores(const std::string &distance)
    {
        const std::vector<int> allowed = allowed_cores();
        const std::map<Distance, Cores> pairs = pairs_among(allowed);
        if (pairs.empty()) {
            throw std::runtime_error(
                "it needs two cores, and may use only one; allow two, as with 'srun -c 2'");
        }
        for (const auto &[kind, pair] : pairs) {
            if (is_virtual_ || distance.empty() || (kind == Distance::near) == (distance == "near")) {
                pairs_.emplace(pair, kind);
                distances.insert(kind);
            }
        }
        if (is_virtual_) {
            // The last core is the most likely to be far, whatever sysfs says.
            for (const auto &[kind, pair] : pairs_among({allowed.front(), allowed.back()})) {
                pairs_.emplace(pair, kind);
            }
            distances = {Distance::near, Distance::cache};
            distances = distance.empty() ? distances : part_of(distances, distance == "near");
        }
        if (pairs_.empty()) {
            throw std::runtime_error("it may use no two cores that are " + distance +
                                     "; allow other cores, as with taskset, or drop --distance");
        }
        for (const auto &[pair, kind] : pairs_) {
            cores.insert(pair.begin(), pair.end());
        }
    }

    bool is_undisturbed() const
    {
        return std::all_of(pairs_.begin(), pairs_.end(),
                           [](const auto &pair) { return are_free(pair.first); });
    }

    Distance distance_of(const Cores &pair) const
    {
        return !is_virtual_ ? pairs_.at(pair) : are_near(pair) ? Distance::near : Distance::cache;
    }

    /// Times each wanted distance at which a pair stays, or leaves no times if time runs out.
    /// Returns whether the cores are still free.
    bool try_round(const std::vector<Settings> &candidates, std::vector<Times> &times)
    {
        try {
            Distances left = distances;
            for (const auto &[pair, kind] : pairs_) {
                const Distance distance = distance_of(pair);
                std::vector<Times> more = times;
                if (has(left, distance) && run_on(pair, distance, candidates, more) &&
                    distance_of(pair) == distance) {
                    times = more;
                    left.erase(distance);
                }
                if (seconds_left() <= 0) {
                    times.clear();
                    break;
                }
            }
        } catch (const TrialFailed &) {
            // One that only lacked its core looks the same as one that hung.
            if (is_undisturbed()) {
                throw;
            }
            return false;
        }
        return is_undisturbed();
    }

    /// Each candidate gets two fresh processes, which sleep while the others have their turn at a cell.
    /// Returns false if the time ran out.
    bool run_on(const Cores &pair, Distance distance, const std::vector<Settings> &candidates,
                std::vector<Times> &times)
    {
        std::vector<std::unique_ptr<probe::Pair>> trials;
        for (const Settings &settings : candidates) {
            trials.push_back(std::make_unique<probe::Pair>([&](const probe::Pair::Member &member) {
                probe::apply_after_loading(settings);
                pin_to(pair[member.number]);
                serve_timed_pair(member);
            }));
            hear(*trials.back(), settings, "at its start");
        }
        for (size_t size = smallest_size; size <= largest_size && seconds_left() > 0; size *= 2) {
            for (const Pattern pattern : node_patterns) {
                const std::string occasion = fmt::format("in {} at {}", name_of(pattern), size_text(size));
                first_++;
                for (size_t turn = 0; turn < trials.size(); turn++) {
                    const size_t i = (first_ + turn) % trials.size();
                    trials[i]->tell(fmt::format("{} {}", static_cast<int>(pattern), size));
                    times[i][{pattern, size, distance}] =
                        std::stod(hear(*trials[i], candidates[i], occasion));
                }
            }
        }
        return seconds_left() > 0;
    }

    [[noreturn]] void give_up(bool is_busy) const
    {
        if (is_busy) {
            throw Stopped(Answer::busy,
                          "Nothing is proposed: this machine is too busy to tell. Run it when the node is "
                          "idle, or choose idle cores with taskset. If they are idle and virtual, their "
                          "host is busy: try again later.");
        }
        const char *fault = distances.size() > 1             ? "kept moving them"
                            : has(distances, Distance::near) ? "did not keep them on one L3 cache"
                                                             : "did not keep them on separate L3 caches";
        throw Stopped(
            Answer::wrong_distance,
            fmt::format("Nothing is proposed: these cores are virtual, and for {:.0f} s their host {}, "
                        "whatever lscpu shows. Pin them on the host, raise --seconds to wait longer, "
                        "or tune for your job with 'ucx-tune -- COMMAND'.",
                        seconds_misplaced_, fault));
    }

    const bool is_virtual_ = can_cores_move();
    /// With their distances by sysfs.
    std::map<Cores, Distance> pairs_;
    std::optional<PrivateDirectory> directory_;
    /// Who goes first moves on at each cell.
    size_t first_ = 0;
    double seconds_busy_ = 0;
    double seconds_misplaced_ = 0;
};

} // namespace

std::unique_ptr<Meter> meter_of_this_node(const std::string &libucp, const std::string &distance,
                                          double seconds)
{
    return std::make_unique<NodeMeter>(libucp, distance, seconds);
}

} // namespace ucxkit::tune
