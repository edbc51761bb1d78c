#include "range_finder.h"

#include <algorithm>
#include <chrono>
#include <future>
#include <limits>
#include <numeric>
#include <random>

namespace tune {
namespace {

constexpr size_t links = 1024;
/// Twice the largest private caches, and well within a shared one.
constexpr size_t ballast_bytes = 4UL << 20U;
constexpr size_t cache_line = 64;
/// On an AMD EPYC, a near core takes about 1.3 times as long as the one that wrote, and a far one 7 times.
constexpr double most_near_ratio = 2.5;
/// Noise only adds time, so the fastest of several readings counts.
constexpr int readings_at_start = 30;
constexpr int readings_in_doubt = 3;

} // namespace

RangeFinder::RangeFinder(int home)
    : home_(home), order_(links), chain_(links), ballast_(ballast_bytes),
      best_at_home_(std::numeric_limits<double>::max())
{
    std::iota(order_.begin(), order_.end(), 0);
    std::shuffle(order_.begin(), order_.end(), std::minstd_rand(std::random_device()()));
    for (int reading = 0; reading < readings_at_start; reading++) {
        best_at_home_ = std::min(best_at_home_, seconds_to_read_on(home_));
    }
}

Distance RangeFinder::distance_to(int core)
{
    double abroad = seconds_to_read_on(core);
    if (abroad <= most_near_ratio * best_at_home_) {
        return Distance::near;
    }
    // On a Xeon, the load of other cores can make the cache three times as slow, at home too.
    double at_home = std::numeric_limits<double>::max();
    for (int reading = 0; reading < readings_in_doubt; reading++) {
        at_home = std::min(at_home, seconds_to_read_on(home_));
        abroad = std::min(abroad, seconds_to_read_on(core));
    }
    return abroad <= most_near_ratio * at_home ? Distance::near : Distance::far;
}

double RangeFinder::seconds_to_read_on(int core)
{
    // In a thread, since the caller must stay free to run on any core.
    const auto write_and_read = [&] {
        write_at_home();
        pin_to(core);
        const auto start = std::chrono::steady_clock::now();
        for (size_t step = 0, link = 0; step < links; step++) {
            link = chain_[link].next;
        }
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    return std::async(std::launch::async, write_and_read).get();
}

void RangeFinder::write_at_home()
{
    pin_to(home_);
    for (size_t step = 0; step < links; step++) {
        chain_[order_[step]].next = order_[(step + 1) % links];
    }
    // Not with memset(), which can bypass the caches.
    for (size_t i = 0; i < ballast_.size(); i += cache_line) {
        ballast_[i]++;
    }
}

} // namespace tune
