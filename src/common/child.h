#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace ucxkit {

struct ChildResult {
    enum class End { succeeded, failed, killed, timed_out };

    End end;
    /// The signal that killed it.
    int signal = 0;
    /// What it wrote to either stream.
    std::string output;
};

/// Runs `work` in a copy of this process, which leaves no core file, and is killed after `limit`.
ChildResult run_in_child(const std::function<bool()> &work, std::chrono::seconds limit);

} // namespace ucxkit
