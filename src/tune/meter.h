#pragma once

#include "tune/cores.h"

#include <memory>
#include <stdexcept>

namespace ucxkit::tune {

/// UCX crashed, hung or refused to run with these settings.
struct TrialFailed : std::runtime_error {
    TrialFailed(const Settings &settings, const std::string &how)
        : std::runtime_error("the trial of " + describe(settings) + " " + how), is_baseline(settings.empty())
    {
    }

    bool is_baseline;
};

/// Something else keeps using the cores.
struct TooBusy : std::exception {};

/// All that the search knows of the machine, so that tests can make one up.
class Meter {
public:
    virtual ~Meter() = default;

    /// Those at which it has two cores just now.
    virtual Distances distances_in_reach() = 0;
    /// Whether it is a virtual machine, whose host can change them at any time.
    virtual bool can_cores_move() const = 0;
    /// One round, in fresh processes that take turns at each cell. Returns the times of each candidate.
    /// It leaves out the cells whose distance is out of reach. If that is all, it awaits a move.
    virtual std::vector<Times> measure(const std::vector<Settings> &candidates, const Cells &cells) = 0;
    virtual double seconds_left() const = 0;
    /// Tells the user what comes next, once for each step.
    virtual void announce(const std::string &step) = 0;
};

/// It shows its progress on standard error. UCX must be loaded.
std::unique_ptr<Meter> meter_of_this_node(const std::vector<Cores> &pairs, double seconds);

} // namespace ucxkit::tune
