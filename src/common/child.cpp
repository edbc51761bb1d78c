#include "common/child.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <optional>
#include <stdexcept>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <system_error>
#include <thread>
#include <unistd.h>
#include <utility>

namespace ucxkit {
namespace {

constexpr off_t most_output = 64L << 20U;

[[noreturn]] void become_child(const std::function<bool()> &work, int output, pid_t parent)
{
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // It may have died before that call.
    if (getppid() != parent) {
        _exit(1);
    }
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    // Its last words must survive a crash.
    setvbuf(stdout, nullptr, _IONBF, 0);
    try {
        _exit(work() ? 0 : 1);
    } catch (const std::exception &error) {
        fprintf(stderr, "error: %s\n", error.what());
        _exit(1);
    }
}

/// It takes no more than most_output, since UCX can repeat an error for ever.
int make_output_file()
{
    const int file = memfd_create("output", MFD_ALLOW_SEALING);
    rlimit most{};
    getrlimit(RLIMIT_FSIZE, &most);
    if (ftruncate(file, static_cast<off_t>(std::min<rlim_t>(most.rlim_cur, most_output))) == 0) {
        fcntl(file, F_ADD_SEALS, F_SEAL_GROW);
    }
    return file;
}

/// Returns its status. One that hangs in a driver may never end, even if it is killed.
std::optional<int> wait_for_end(pid_t id, std::chrono::seconds limit)
{
    const auto deadline = std::chrono::steady_clock::now() + limit;
    int status = 0;
    while (waitpid(id, &status, WNOHANG) == 0) {
        if (std::chrono::steady_clock::now() >= deadline) {
            return std::nullopt;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return status;
}

} // namespace

Child::Child(const std::function<bool()> &work) : output_(make_output_file())
{
    fflush(stdout);
    const pid_t parent = getpid();
    id_ = output_ < 0 ? -1 : fork();
    if (id_ < 0) {
        const int cause = errno;
        close(output_);
        throw std::system_error(cause, std::generic_category(), "cannot start a child process");
    }
    if (id_ == 0) {
        become_child(work, output_, parent);
    }
}

Child::~Child()
{
    if (!is_waited_for_) {
        kill(id_, SIGKILL);
        wait_for_end(id_, std::chrono::seconds(1));
    }
    close(output_);
}

std::string Child::output() const
{
    // The child moves this offset as it writes.
    std::string text(std::clamp<off_t>(lseek(output_, 0, SEEK_CUR), 0, most_output), '\0');
    text.resize(std::max<ssize_t>(0, pread(output_, text.data(), text.size(), 0)));
    return text;
}

ChildResult Child::wait(std::chrono::seconds limit)
{
    if (std::exchange(is_waited_for_, true)) {
        throw std::logic_error("a child was waited for twice");
    }
    const std::optional<int> end = wait_for_end(id_, limit);
    if (!end) {
        kill(-id_, SIGKILL);
        kill(id_, SIGKILL);
        return {ChildResult::End::timed_out, 0, output()};
    }
    const int status = *end;
    if (WIFSIGNALED(status)) {
        return {ChildResult::End::killed, WTERMSIG(status), output()};
    }
    return {status == 0 ? ChildResult::End::succeeded : ChildResult::End::failed, WEXITSTATUS(status),
            output()};
}

ChildResult run_in_child(const std::function<bool()> &work, std::chrono::seconds limit)
{
    return Child(work).wait(limit);
}

} // namespace ucxkit
