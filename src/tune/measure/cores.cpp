#include "tune/measure/cores.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <ctime>
#include <future>
#include <numeric>
#include <random>
#include <sched.h>
#include <system_error>

namespace ucxkit::tune {
namespace {

/// No line comes from another die so fast. It settles the case where the home core reads from its
/// private cache, which on Zen 5 can outlast any attempt to empty it.
constexpr double surely_near_nanoseconds = 50;
/// On an AMD EPYC, a near core takes about 1.3 times as long as the one that wrote, and a far one 7 times.
constexpr double most_near_ratio = 2.5;
/// In a row, since Zen 5 keeps a line in its shared cache only after several uses, and a far core's
/// reading starts that again.
constexpr int readings_at_home = 6;
constexpr int readings_abroad = 2;

/// Noise only adds time.
double fastest_of(int count, const Reading &reading)
{
    double fastest = reading();
    for (int done = 1; done < count; done++) {
        fastest = std::min(fastest, reading());
    }
    return fastest;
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

/// Data that one core leaves in its last cache, for itself or another to read.
class Chain {
public:
    Chain()
    {
        std::iota(order_.begin(), order_.end(), 0);
        std::shuffle(order_.begin(), order_.end(), std::minstd_rand(std::random_device()()));
    }

    /// For each link. It pins the calling thread.
    double nanoseconds_to_read(int writer, int reader)
    {
        constexpr size_t cache_line = 64;
        pin_to(writer);
        for (size_t step = 0; step < length; step++) {
            links_[order_[step]].next = order_[(step + 1) % length];
        }
        // Not with memset(), which can bypass the caches.
        for (size_t i = 0; i < ballast_.size(); i += cache_line) {
            ballast_[i]++;
        }
        pin_to(reader);
        const auto start = std::chrono::steady_clock::now();
        for (size_t step = 0, link = 0; step < length; step++) {
            link = links_[link].next;
        }
        const std::chrono::duration<double, std::nano> spent = std::chrono::steady_clock::now() - start;
        return spent.count() / length;
    }

private:
    static constexpr size_t length = 1024;

    /// Two cache lines, since a core may fetch them together.
    struct alignas(128) Link {
        volatile size_t next;
    };

    /// Shuffled, so that no prefetcher can follow the chain.
    std::vector<size_t> order_ = std::vector<size_t>(length);
    std::vector<Link> links_ = std::vector<Link>(length);
    /// Writing it pushes the links out of a core's private caches, and not out of a shared one.
    std::vector<char> ballast_ = std::vector<char>(4UL << 20U);
};

} // namespace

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

bool are_near(const Cores &cores)
{
    // In a thread, since the caller must stay free to run on any core.
    const auto look = [&] {
        Chain chain;
        return are_near([&] { return chain.nanoseconds_to_read(cores[0], cores[0]); },
                        [&] { return chain.nanoseconds_to_read(cores[0], cores[1]); });
    };
    return std::async(std::launch::async, look).get();
}

bool are_near(const Reading &at_home, const Reading &abroad)
{
    if (abroad() <= surely_near_nanoseconds) {
        return true;
    }
    // Taken anew each time: on a Xeon, the load of other cores can make the cache three times as slow.
    const double most_near =
        std::max(surely_near_nanoseconds, most_near_ratio * fastest_of(readings_at_home, at_home));
    return fastest_of(readings_abroad, abroad) <= most_near;
}

} // namespace ucxkit::tune
