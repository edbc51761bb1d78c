#pragma once

#include "../cores.h"
#include "../meter.h"

#include <memory>

namespace ucxkit::tune {

/// Two pinned processes that run UCX with some settings. They sleep between cells,
/// so several trials can take turns on the same cores.
class Trial {
public:
    /// UCX must be loaded. This and time() throw TrialFailed.
    Trial(const Settings &settings, const Cores &cores);
    ~Trial();
    Trial(const Trial &) = delete;
    Trial &operator=(const Trial &) = delete;

    double time(const Cell &cell);

private:
    class Process;

    /// Awaits an answer of each side, and returns the leader's.
    double hear_both(const std::string &occasion);

    Settings settings_;
    std::array<std::unique_ptr<Process>, 2> sides_;
};

} // namespace ucxkit::tune
