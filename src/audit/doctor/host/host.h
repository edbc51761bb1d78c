#pragma once

#include "doctor/diagnosis.h"
#include "doctor/subject.h"

#include <chrono>

namespace ucxkit::audit {

/// The one way from doctor to a machine, so that a test can make one up.
struct Host {
    /// What the process sees. A read that hangs keeps its share.
    std::shared_ptr<const FileSystem> files;
    /// What has `process`, which is the directory /proc/self or /proc/PID. A container's own /proc may not.
    std::shared_ptr<const FileSystem> kernel;
    std::string process = "/proc/self";
    /// For each part of the node that is read.
    std::chrono::milliseconds time_limit{3000};
    /// If so, the kernel can be asked what the process may do.
    bool is_this_process = false;
    /// Unset if UCX must not be started, and `why_not_run` then says why.
    std::function<probe::Trial(const probe::Plan &)> run_trial = nullptr;
    std::string why_not_run = "--no-run was given";
    /// The user demands a start, whoever the libraries belong to.
    bool must_run = false;
    std::chrono::seconds run_limit{};
    /// The directory of --peers, or "".
    std::string meeting_place = {};
    /// Unset unless the process is this one, and may open a socket.
    std::function<std::vector<Address>()> read_addresses = nullptr;
};

// For the small files of /proc and /sys.

/// The value after "KEY:" in a file such as /proc/cpuinfo, or nothing.
std::optional<std::string> field_in(std::string_view text, std::string_view key);
/// The first line of such a file; nothing if it is not there, or may not be read.
std::optional<std::string> first_line_of(const FileSystem &files, const std::string &path);
/// The whole text of such a file, or "".
std::string text_of(const FileSystem &files, const std::string &path);
/// The names in a directory, sorted; none if it is not there.
Strings names_in(const FileSystem &files, const std::string &directory);

} // namespace ucxkit::audit
