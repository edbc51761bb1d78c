#pragma once

#include "probe/library.h"

namespace ucxkit::tune {

struct Run {
    double seconds = 0;
    bool is_timed_out = false;
    /// As in "exited with status 3"; or "".
    std::string failure;
};

/// Runs it with these further variables, no input, and both its streams in the file `output`. Then, or after
/// `limit` seconds, or on Ctrl-C, it ends all processes that the command has started. On Ctrl-C it throws
/// Stopped, for which DeferredSignals must be in force.
Run run_command(const Strings &command, const probe::Variables &variables, const std::string &output,
                double limit);

} // namespace ucxkit::tune
