#include "abi/extract.h"

#include "common/private_directory.h"
#include "loader/system.h"

#include <csignal>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace ucxkit::audit::abi {
namespace {

constexpr std::chrono::seconds time_limit(30);
constexpr rlim_t max_memory = 2UL << 30U;
constexpr rlim_t max_file_size = 60UL << 20U;

bool is_on_path(const std::string &program)
{
    return find_on_path(this_machine(), disk::environment("PATH"), program).has_value();
}

[[noreturn]] void become_compiler(char *const *arguments, const char *directory)
{
    const rlimit memory{max_memory, max_memory};
    const rlimit size{max_file_size, max_file_size};
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    // So that the time limit ends the compiler proper, and not only its driver.
    setpgid(0, 0);
    if (chdir(directory) == 0 && dup2(open("/dev/null", O_RDONLY), STDIN_FILENO) >= 0) {
        setrlimit(RLIMIT_DATA, &memory);
        setrlimit(RLIMIT_FSIZE, &size);
        execvp(arguments[0], arguments);
    }
    _exit(not_started);
}

} // namespace

Strings find_compiler(const std::string &arch, bool &foreign)
{
    foreign = false;
    if (!trim(disk::environment("CC")).empty()) {
        return words(disk::environment("CC"));
    }
    if (is_on_path(triplet_of(arch) + "-gcc")) {
        return {triplet_of(arch) + "-gcc"};
    }
    foreign = Binary("/proc/self/exe", "ucx-audit").arch != arch;
    return {is_on_path("cc") ? "cc" : is_on_path("gcc") ? "gcc" : "clang"};
}

ChildResult run_compiler(Strings command, const std::string &directory)
{
    std::vector<char *> arguments;
    for (std::string &word : command) {
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);
    DeferredSignals::stop_if_signalled();
    return run_in_child([&]() -> bool { become_compiler(arguments.data(), directory.c_str()); }, time_limit);
}

} // namespace ucxkit::audit::abi
