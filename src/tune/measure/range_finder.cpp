#include "tune/measure/range_finder.h"

#include <algorithm>
#include <chrono>
#include <future>
#include <numeric>
#include <random>

namespace ucxkit::tune {
namespace {

constexpr size_t links = 1024;
/// Twice the largest private caches, and well within a shared one.
constexpr size_t ballast_bytes = 4UL << 20U;
constexpr size_t cache_line = 64;

} // namespace

RangeFinder::RangeFinder(int home) : home_(home), order_(links), chain_(links), ballast_(ballast_bytes)
{
    std::iota(order_.begin(), order_.end(), 0);
    std::shuffle(order_.begin(), order_.end(), std::minstd_rand(std::random_device()()));
}

Distance RangeFinder::distance_to(int core)
{
    return distance_by([&] { return nanoseconds_to_read_on(home_); },
                       [&] { return nanoseconds_to_read_on(core); });
}

double RangeFinder::nanoseconds_to_read_on(int core)
{
    // In a thread, since the caller must stay free to run on any core.
    const auto write_and_read = [&] {
        pin_to(home_);
        for (size_t step = 0; step < links; step++) {
            chain_[order_[step]].next = order_[(step + 1) % links];
        }
        // Not with memset(), which can bypass the caches.
        for (size_t i = 0; i < ballast_.size(); i += cache_line) {
            ballast_[i]++;
        }

        pin_to(core);
        const auto start = std::chrono::steady_clock::now();
        for (size_t step = 0, link = 0; step < links; step++) {
            link = chain_[link].next;
        }
        return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() /
               links;
    };
    return std::async(std::launch::async, write_and_read).get();
}

} // namespace ucxkit::tune
