#include "node_meter.h"

#include "../library.h"
#include "trial.h"

#include <fmt/format.h>

namespace tune {
namespace {

/// How long a round may run past the end, before the machine counts as too busy.
constexpr double grace_seconds = 8;

} // namespace

NodeMeter::NodeMeter(const Cores &cores, double seconds) : cores_(cores), seconds_(seconds)
{
    load_ucx();
}

std::vector<Times> NodeMeter::measure(const std::vector<Settings> &contestants, const Cells &cells)
{
    // Later, the look after one round is also the look before the next.
    while (rounds_ == 0 && !is_undisturbed()) {
    }
    while (true) {
        try {
            std::vector<Times> times = run_round(contestants, cells);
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

std::vector<Times> NodeMeter::run_round(const std::vector<Settings> &contestants, const Cells &cells)
{
    // Who starts first and who goes first both move on, so that neither favours anyone.
    size_t first = rounds_++;
    std::vector<std::unique_ptr<Trial>> trials(contestants.size());
    for (size_t turn = 0; turn < trials.size(); turn++) {
        const size_t i = (first + turn) % trials.size();
        trials[i] = std::make_unique<Trial>(contestants[i], cores_);
    }
    std::vector<Times> times(trials.size());
    for (const Cell &cell : cells) {
        if (seconds_left() < -grace_seconds) {
            throw TooBusy();
        }
        for (size_t turn = 0; turn < trials.size(); turn++) {
            const size_t i = (first + turn) % trials.size();
            times[i][cell] = trials[i]->time(cell);
        }
        first++;
    }
    return times;
}

bool NodeMeter::is_undisturbed()
{
    if (are_free(cores_)) {
        return true;
    }
    // A node has its daemons, and a virtual one its neighbours.
    if (++disturbances_ > 20 + rounds_ / 2) {
        throw TooBusy();
    }
    return false;
}

double NodeMeter::seconds_spent() const
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

double NodeMeter::seconds_left() const
{
    return seconds_ - seconds_spent();
}

void NodeMeter::announce(const std::string &step)
{
    fmt::print(stderr, "[{:3.0f} of at most {:.0f} s] {}\n", seconds_spent(), seconds_, step);
}

} // namespace tune
