#include "common/private_directory.h"

#include "common/disk.h"
#include "common/error.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace ucxkit {
namespace {

constexpr std::array deadly_signals = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                       SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};

/// Under nohup, a hang-up must not stop the work.
bool is_ignored(int signal)
{
    struct sigaction action {};
    return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

std::string temporary_directory()
{
    return disk::environment("TMPDIR").empty() ? "/tmp" : disk::environment("TMPDIR");
}

} // namespace

DeferredSignals::DeferredSignals()
{
    sigset_t deferred;
    sigemptyset(&deferred);
    for (const int signal : deadly_signals) {
        if (!is_ignored(signal)) {
            sigaddset(&deferred, signal);
        }
    }
    pthread_sigmask(SIG_BLOCK, &deferred, &before_);
}

DeferredSignals::~DeferredSignals()
{
    pthread_sigmask(SIG_SETMASK, &before_, nullptr);
}

void DeferredSignals::stop_if_signalled()
{
    sigset_t waiting;
    sigpending(&waiting);
    for (const int signal : deadly_signals) {
        if (sigismember(&waiting, signal) == 1) {
            throw std::runtime_error(strsignal(signal));
        }
    }
}

PrivateDirectory::PrivateDirectory() : PrivateDirectory(temporary_directory()) {}

PrivateDirectory::PrivateDirectory(const std::string &parent)
    : path_(disk::real_path(parent).value_or(parent) + "/ucx-audit.XXXXXX")
{
    if (mkdtemp(path_.data()) == nullptr) {
        fail_for_lack_of_room(strerror(errno));
    }
}

PrivateDirectory::~PrivateDirectory()
{
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

void PrivateDirectory::write(const std::string &name, std::string_view content) const
{
    const std::string file = path_ + "/" + name;
    std::error_code ignored;
    std::filesystem::create_directories(directory_of(file), ignored);
    if (!(std::ofstream(file, std::ios::binary) << content << std::flush)) {
        fail_for_lack_of_room(strerror(errno));
    }
}

void PrivateDirectory::require_room() const
{
    constexpr size_t room = 2UL << 20U;
    write("room", std::string(room, '\0'));
    write("room", "");
}

void fail_for_lack_of_room(const std::string &cause)
{
    throw InputError(temporary_directory(), "cannot hold a temporary directory (set TMPDIR): " + cause);
}

} // namespace ucxkit
