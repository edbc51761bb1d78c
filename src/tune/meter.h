#pragma once

#include "model.h"

#include <stdexcept>

namespace tune {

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

    /// One round, in fresh processes that take turns at each cell. Returns the times of each contestant.
    virtual std::vector<Times> measure(const std::vector<Settings> &contestants, const Cells &cells) = 0;
    virtual double seconds_left() const = 0;
    /// Tells the user what comes next.
    virtual void announce(const std::string &step) = 0;
};

} // namespace tune
