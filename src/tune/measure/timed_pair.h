#pragma once

#include "probe/pair.h"
#include "tune/cores.h"

namespace ucxkit::tune {

/// The two pinned processes of a trial. They sleep between cells, so pairs can take turns on the same cores.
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

/// What each of them runs. It says when it is ready, and then answers each "PATTERN SIZE" with its time.
void serve_timed_pair(const probe::Pair::Member &member, unsigned seed);

} // namespace ucxkit::tune
