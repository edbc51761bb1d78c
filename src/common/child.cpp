#include "common/child.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace ucxkit {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t most_output = 1U << 20U;

[[noreturn]] void become_child(const std::function<bool()> &work, int output)
{
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    const bool succeeded = work();
    static_cast<void>(fflush(nullptr));
    _exit(succeeded ? 0 : 1);
}

/// Returns false if the time ran out before the end.
bool read_until(Clock::time_point deadline, int input, std::string &text)
{
    std::array<char, 4096> block{};
    for (pollfd waiting{input, POLLIN, 0}; Clock::now() < deadline;) {
        if (poll(&waiting, 1, 100) <= 0) {
            continue;
        }
        const ssize_t count = read(input, block.data(), block.size());
        if (count <= 0) {
            return true;
        }
        text.append(block.data(), text.size() < most_output ? count : 0);
    }
    return false;
}

} // namespace

ChildResult run_in_child(const std::function<bool()> &work, std::chrono::seconds limit)
{
    std::array<int, 2> ends{};
    const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start a child process");
    }
    if (child == 0) {
        become_child(work, ends[1]);
    }
    close(ends[1]);
    std::string output;
    const bool in_time = read_until(Clock::now() + limit, ends[0], output);
    close(ends[0]);
    if (!in_time) {
        // One that hangs in a driver may never end, so it is not waited for.
        kill(child, SIGKILL);
        return {ChildResult::End::timed_out, 0, output};
    }
    int status = 0;
    waitpid(child, &status, 0);
    if (WIFSIGNALED(status)) {
        return {ChildResult::End::killed, WTERMSIG(status), output};
    }
    return {status == 0 ? ChildResult::End::succeeded : ChildResult::End::failed, 0, output};
}

} // namespace ucxkit
