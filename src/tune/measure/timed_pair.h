#pragma once

#include "probe/pair.h"
#include "tune/cores.h"
#include "tune/model.h"

namespace ucxkit::tune {

/// The two pinned processes of a trial. They sleep between cells, so several pairs can take turns on the same
/// cores.
class TimedPair {
public:
    /// UCX must be loaded. This and time() throw TrialFailed.
    TimedPair(const Settings &settings, const Cores &cores);

    double time(const Cell &cell);

private:
    /// Awaits an answer of each process, and returns the leader's.
    std::string hear(const std::string &occasion);

    Settings settings_;
    probe::Pair pair_;
};

} // namespace ucxkit::tune
