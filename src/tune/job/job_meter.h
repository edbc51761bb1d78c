#pragma once

#include "tune/meter.h"

namespace ucxkit::tune {

struct Job {
    Strings command;
    /// A regular expression for the figure in its output; or "" for its wall time.
    std::string metric;
    bool higher_is_better = false;
};

/// Turns either into the other. A cost is better if it is less.
inline double cost_or_metric(const Job &job, double value)
{
    return job.higher_is_better ? 1 / value : value;
}

/// Throws if the metric is no regular expression.
std::unique_ptr<Meter> meter_of_job(const Job &job, double seconds);

} // namespace ucxkit::tune
