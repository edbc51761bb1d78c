#include "common/disk.h"
#include "tune/measure/range_finder.h"
#include "tune/measure/timed_pair.h"
#include "tune/meter.h"
#include "tune/patience.h"

#include <algorithm>
#include <fmt/format.h>
#include <thread>

namespace ucxkit::tune {
namespace {

using Trials = std::vector<std::unique_ptr<TimedPair>>;

Trials start_trials(const std::vector<Settings> &candidates, const Cores &pair, size_t first)
{
    Trials trials(candidates.size());
    for (size_t turn = 0; turn < trials.size(); turn++) {
        const size_t i = (first + turn) % trials.size();
        trials[i] = std::make_unique<TimedPair>(candidates[i], pair);
    }
    return trials;
}

class NodeMeter : public Meter {
public:
    NodeMeter(const std::vector<Cores> &pairs, double seconds)
        : pairs_(pairs), range_finder_(pairs.front()[0]), seconds_(seconds)
    {
    }

    Distances distances_in_reach() override
    {
        Distances distances;
        for (const Cores &pair : pairs_) {
            distances.insert(range_finder_.distance_to(pair[1]));
        }
        return distances;
    }

    bool can_cores_move() const override { return contains(disk::read("/proc/cpuinfo"), " hypervisor"); }

    /// Repeats a round if something else had wanted the cores, and throws TooBusy if that keeps happening.
    std::vector<Times> measure(const std::vector<Settings> &candidates, const Cells &cells) override
    {
        const Distances in_reach = distances_in_reach();
        if (std::none_of(cells.begin(), cells.end(),
                         [&](const Cell &cell) { return in_reach.count(cell.distance); })) {
            announce("waiting for the host to move these virtual cores to the wanted distance");
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
            return std::vector<Times>(candidates.size());
        }
        // Later, the look after one round is also the look before the next.
        while (rounds_ == 0 && !is_undisturbed()) {
        }
        while (true) {
            try {
                std::vector<Times> times(candidates.size());
                for (const Cores &pair : pairs_) {
                    run_on(pair, candidates, cells, times);
                }
                rounds_++;
                patience_.note_round();
                if (is_undisturbed()) {
                    return times;
                }
            } catch (const TrialFailed &) {
                // One that only lacked its core looks the same as one that hung.
                if (is_undisturbed()) {
                    throw;
                }
            }
            while (!is_undisturbed()) {
            }
        }
    }

    double seconds_left() const override { return seconds_ - seconds_spent(); }

    void announce(const std::string &step) override
    {
        if (announced_.insert(step).second) {
            fmt::print(stderr, "[{:3.0f} of at most {:.0f} s] {}\n", seconds_spent(), seconds_, step);
        }
    }

private:
    /// Adds the cells that `times` lacks, if the pair is at their distance both before and after them.
    void run_on(const Cores &pair, const std::vector<Settings> &candidates, Cells cells,
                std::vector<Times> &times)
    {
        std::stable_sort(cells.begin(), cells.end(),
                         [](const Cell &one, const Cell &other) { return one.size < other.size; });
        // Who starts first and who goes first both move on, so that neither favours anyone.
        size_t first = rounds_;
        Trials trials;
        Distance distance = range_finder_.distance_to(pair[1]);
        for (const Cell &cell : cells) {
            if (cell.distance != distance || times[0].count(cell) != 0 || seconds_left() < 0) {
                continue;
            }
            if (trials.empty()) {
                trials = start_trials(candidates, pair, first);
            }
            for (size_t turn = 0; turn < trials.size(); turn++) {
                const size_t i = (first + turn) % trials.size();
                times[i][cell] = trials[i]->time(cell);
            }
            first++;
            distance = range_finder_.distance_to(pair[1]);
            if (distance != cell.distance) {
                for (Times &of_candidate : times) {
                    of_candidate.erase(cell);
                }
            }
        }
    }

    /// Throws TooBusy.
    bool is_undisturbed()
    {
        if (std::all_of(pairs_.begin(), pairs_.end(), are_free)) {
            patience_.note_free();
            return true;
        }
        if (!patience_.note_taken(seconds_spent())) {
            throw TooBusy();
        }
        return false;
    }

    double seconds_spent() const
    {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

    std::vector<Cores> pairs_;
    RangeFinder range_finder_;
    double seconds_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    size_t rounds_ = 0;
    Patience patience_;
    std::set<std::string> announced_;
};

} // namespace

std::unique_ptr<Meter> meter_of_this_node(const std::vector<Cores> &pairs, double seconds)
{
    return std::make_unique<NodeMeter>(pairs, seconds);
}

} // namespace ucxkit::tune
