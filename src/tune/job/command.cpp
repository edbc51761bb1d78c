#include "tune/job/command.h"

#include "common/disk.h"
#include "tune/meter.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <future>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace ucxkit::tune {
namespace {

/// As shells have them.
constexpr int cannot_start = 127;
constexpr int killed_by_signal = 128;
/// In tenths of a second. A launcher needs time to end its ranks on other nodes.
constexpr int grace = 30;

sigset_t set_of(std::initializer_list<int> signals)
{
    sigset_t set;
    sigemptyset(&set);
    for (const int signal : signals) {
        sigaddset(&set, signal);
    }
    return set;
}

/// Waits a tenth of a second at most for one of these blocked signals. Returns it, or -1.
int await(std::initializer_list<int> signals)
{
    const sigset_t awaited = set_of(signals);
    const timespec tenth{0, 100'000'000};
    return sigtimedwait(&awaited, nullptr, &tenth);
}

int exit_status_of(int status)
{
    return WIFSIGNALED(status) ? killed_by_signal + WTERMSIG(status) : WEXITSTATUS(status);
}

[[noreturn]] void become_command(Strings command)
{
    // Out of the terminal's reach: a launcher that gets Ctrl-C and then our signal quits without tidying up.
    setsid();
    const sigset_t none = set_of({});
    sigprocmask(SIG_SETMASK, &none, nullptr);
    std::vector<char *> arguments(command.size() + 1);
    std::transform(command.begin(), command.end(), arguments.begin(),
                   [](std::string &word) { return word.data(); });
    execvp(arguments[0], arguments.data());
    fprintf(stderr, "cannot start %s: %s\n", arguments[0], strerror(errno));
    _exit(cannot_start);
}

/// Reaps those that have ended.
bool has_children()
{
    pid_t ended = 0;
    while ((ended = waitpid(-1, nullptr, WNOHANG)) > 0) {
    }
    return ended == 0;
}

/// Launchers put their ranks in process groups of their own. So this process adopts the command's orphans,
/// and leaves none. It exits as a shell would for the command, which SIGTERM makes it end.
[[noreturn]] void supervise(const Strings &command)
{
    // It outlives a SIGKILL for the group of ucx-tune, and then ends the command.
    setpgid(0, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    const pid_t launcher = fork();
    if (launcher == 0) {
        become_command(command);
    }
    int status = W_EXITCODE(cannot_start, 0);
    while (launcher > 0 && waitpid(launcher, &status, WNOHANG) == 0) {
        if (await({SIGCHLD, SIGTERM}) == SIGTERM) {
            kill(-launcher, SIGTERM);
            for (int waited = 0; waited < grace && has_children(); waited++) {
                usleep(100'000);
            }
            break;
        }
    }
    for (int tries = 0; tries < grace && has_children(); tries++) {
        for (const std::string &name : disk::list_as_stored("/proc")) {
            const pid_t id = atoi(name.c_str());
            // Only a child of this process passes.
            if (id > 0 && waitpid(id, nullptr, WNOHANG) == 0) {
                kill(id, SIGKILL);
            }
        }
        await({SIGCHLD});
    }
    _exit(exit_status_of(status));
}

void copy_and_close(int from, int to)
{
    std::array<char, 65536> bytes;
    for (ssize_t size = 0; (size = read(from, bytes.data(), bytes.size())) > 0;) {
        // On a full disk the rest is dropped, and the command goes on.
        [[maybe_unused]] const ssize_t written = write(to, bytes.data(), static_cast<size_t>(size));
    }
    close(from);
    close(to);
}

} // namespace

Run run_command(const Strings &command, const probe::Variables &variables, const std::string &output,
                double limit)
{
    // Blocked before the fork, so that neither process misses one.
    const sigset_t awaited = set_of({SIGCHLD, SIGTERM});
    sigprocmask(SIG_BLOCK, &awaited, nullptr);
    signal(SIGCHLD, SIG_DFL);
    const int file = open(output.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    // Through a pipe, since a command that opens /dev/stderr would empty a file.
    std::array<int, 2> ends{};
    const auto start = std::chrono::steady_clock::now();
    const pid_t supervisor = file < 0 || pipe2(ends.data(), O_CLOEXEC) != 0 ? -1 : fork();
    if (supervisor < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start the command");
    }
    if (supervisor == 0) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        probe::set_variables(variables);
        supervise(command);
    }
    close(ends[1]);
    // Its destructor waits for the end of the output, which comes with that of the last process.
    const std::future<void> copying = std::async(std::launch::async, copy_and_close, ends[0], file);
    const auto end_command = [&] {
        kill(supervisor, SIGTERM);
        waitpid(supervisor, nullptr, 0);
    };
    const auto seconds = [&] {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    int status = 0;
    try {
        while (waitpid(supervisor, &status, WNOHANG) == 0) {
            stop_if_interrupted();
            if (seconds() > limit) {
                end_command();
                return {limit, true, ""};
            }
            await({SIGCHLD});
        }
    } catch (const Stopped &) {
        end_command();
        throw;
    }
    const double spent = seconds();
    stop_if_interrupted();
    return {spent, false, status == 0 ? "" : "exited with status " + std::to_string(exit_status_of(status))};
}

} // namespace ucxkit::tune
