#include "tune/cores.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <ctime>
#include <fstream>
#include <future>
#include <sched.h>
#include <string>
#include <system_error>

namespace ucxkit::tune {
namespace {

/// The lowest number among the threads of its physical core.
int first_sibling_of(int core)
{
    int first = core;
    std::ifstream("/sys/devices/system/cpu/cpu" + std::to_string(core) + "/topology/thread_siblings_list") >>
        first;
    return first;
}

std::chrono::duration<double> time_on_core()
{
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

double share_of(int core)
{
    // Several of the scheduler's slices, since it favours a thread that is new.
    constexpr std::chrono::milliseconds length(30);
    pin_to(core);
    const auto start = std::chrono::steady_clock::now();
    const auto used_before = time_on_core();
    while (std::chrono::steady_clock::now() < start + length) {
    }
    return (time_on_core() - used_before) / (std::chrono::steady_clock::now() - start);
}

} // namespace

std::vector<Cores> choose_pairs()
{
    cpu_set_t allowed{};
    sched_getaffinity(0, sizeof allowed, &allowed);
    std::vector<int> cores;
    for (int core = 0; core < CPU_SETSIZE; core++) {
        if (CPU_ISSET(core, &allowed)) {
            cores.push_back(core);
        }
    }
    if (cores.size() < 2) {
        throw std::runtime_error("it needs two cores, and may use only one; allow two, as with 'srun -c 2'");
    }
    const int first = cores.front();
    std::vector<int> others;
    std::copy_if(cores.begin(), cores.end(), std::back_inserter(others),
                 [&](int core) { return first_sibling_of(core) != first_sibling_of(first); });
    if (others.size() < 2) {
        return {{first, others.empty() ? cores[1] : others.front()}};
    }
    return {{first, others.front()}, {first, others.back()}};
}

void pin_to(int core)
{
    cpu_set_t only{};
    CPU_SET(core, &only);
    if (sched_setaffinity(0, sizeof only, &only) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot use core " + std::to_string(core));
    }
}

bool are_free(const Cores &cores)
{
    constexpr double least_share = 0.85;
    auto first = std::async(std::launch::async, share_of, cores[0]);
    auto second = std::async(std::launch::async, share_of, cores[1]);
    return std::min(first.get(), second.get()) >= least_share;
}

} // namespace ucxkit::tune
