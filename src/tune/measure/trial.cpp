#include "trial.h"

#include "common/text.h"
#include "patterns.h"

#include <csignal>
#include <cstring>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace ucxkit::tune {
namespace {

/// The slowest cell takes about a tenth of a second.
constexpr int patience_seconds = 5;

int checked(int result)
{
    if (result < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start a trial");
    }
    return result;
}

/// Both ends of a socket, closed in this process when it goes out of scope.
struct Channel {
    Channel() { checked(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data())); }
    ~Channel()
    {
        close(ends[0]);
        close(ends[1]);
    }
    Channel(const Channel &) = delete;
    Channel &operator=(const Channel &) = delete;

    std::array<int, 2> ends{};
};

/// Answers once when it is ready, and then each cell with its time.
void serve(Side side, int to_parent)
{
    double answer = 0;
    Cell cell{};
    while (write(to_parent, &answer, sizeof answer) > 0 && read(to_parent, &cell, sizeof cell) > 0) {
        answer = side.time(cell);
    }
}

} // namespace

class Trial::Process {
public:
    Process(const Settings &settings, int core, bool leads, int to_other_side, unsigned seed)
        : output_(checked(memfd_create("output", 0)))
    {
        const Channel channel;
        id_ = checked(fork());
        if (id_ == 0) {
            prepare(settings);
            pin_to(core);
            serve(Side(leads, to_other_side, seed), channel.ends[1]);
            _exit(0);
        }
        socket = checked(dup(channel.ends[0]));
    }

    ~Process()
    {
        end();
        close(socket);
        close(output_);
    }

    Process(const Process &) = delete;
    Process &operator=(const Process &) = delete;

    /// For one that has closed its socket.
    std::string how_it_ended()
    {
        const int status = end();
        const std::string how =
            WIFSIGNALED(status) ? fmt::format("crashed ({})", strsignal(WTERMSIG(status))) : "failed";
        std::string output(1024, '\0');
        output.resize(std::max<ssize_t>(0, pread(output_, output.data(), output.size(), 0)));
        const Strings lines = lines_of(output);
        return lines.empty() ? how : how + ", saying \"" + lines.front() + "\",";
    }

    /// Ends it, and tells whether a signal of its own had done so already.
    bool has_crashed()
    {
        const int status = end();
        return WIFSIGNALED(status) && WTERMSIG(status) != SIGKILL;
    }

    int socket = -1;

private:
    void prepare(const Settings &settings) const
    {
        const rlimit no_core{0, 0};
        setrlimit(RLIMIT_CORE, &no_core);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(output_, STDOUT_FILENO);
        dup2(output_, STDERR_FILENO);
        setvbuf(stdout, nullptr, _IONBF, 0);
        for (const auto &[name, value] : settings) {
            setenv(name.c_str(), value.c_str(), 1);
        }
    }

    int end()
    {
        if (id_ > 0) {
            kill(id_, SIGKILL);
            waitpid(id_, &status_, 0);
            id_ = 0;
        }
        return status_;
    }

    pid_t id_ = 0;
    int status_ = 0;
    int output_;
};

Trial::Trial(const Settings &settings, const Cores &cores) : settings_(settings)
{
    const Channel between;
    const unsigned seed = std::random_device()();
    for (size_t side = 0; side < sides_.size(); side++) {
        sides_[side] = std::make_unique<Process>(settings, cores[side], side == 0, between.ends[side], seed);
    }
    hear_both("at its start");
}

Trial::~Trial() = default;

double Trial::time(const Cell &cell)
{
    // A side that has ended is noticed when it should answer.
    for (const auto &side : sides_) {
        send(side->socket, &cell, sizeof cell, MSG_NOSIGNAL);
    }
    return hear_both("in " + describe(cell));
}

double Trial::hear_both(const std::string &occasion)
{
    std::array<pollfd, 2> awaited{{{sides_[0]->socket, POLLIN, 0}, {sides_[1]->socket, POLLIN, 0}}};
    std::array<double, 2> answers{};
    while (awaited[0].fd >= 0 || awaited[1].fd >= 0) {
        if (poll(awaited.data(), awaited.size(), patience_seconds * 1000) == 0) {
            throw TrialFailed(settings_, fmt::format("hung for {} seconds {}", patience_seconds, occasion));
        }
        for (size_t side = 0; side < sides_.size(); side++) {
            if (awaited[side].revents == 0) {
                continue;
            }
            if (read(awaited[side].fd, &answers[side], sizeof answers[side]) <= 0) {
                // A side fails when the other has crashed, and can be seen to end before it.
                const size_t culprit = sides_[1 - side]->has_crashed() ? 1 - side : side;
                throw TrialFailed(settings_, sides_[culprit]->how_it_ended() + " " + occasion);
            }
            awaited[side].fd = -1;
        }
    }
    return answers[0];
}

} // namespace ucxkit::tune
