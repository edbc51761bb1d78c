#include "threshold.h"

#include "judge.h"

#include <algorithm>
#include <cmath>

namespace tune {
namespace {

/// A survey is too short to tell smaller differences.
constexpr double survey_noise = 1.15;
/// One real loss rules a threshold out, so it weighs more than a gain.
constexpr double weight_of_loss = 4;
/// As much as if one size of one pattern were twice as fast.
const double least_promise = std::log(2);
/// A higher threshold takes more memory, so it must promise more.
constexpr double price_of_doubling = 0.1;

/// The sum of the logarithms of the speeds that the threshold would give.
double promise_of(size_t threshold, const Survey &survey)
{
    double promise = 0;
    for (const auto &[cell, times] : survey.as_is) {
        const Samples &with_threshold = cell.size < threshold ? survey.highest : survey.lowest;
        const double speed = speed_of(survey.as_is, with_threshold, cell).median;
        if (speed > survey_noise) {
            promise += std::log(speed);
        } else if (speed < 1 / survey_noise) {
            promise += weight_of_loss * std::log(speed);
        }
    }
    return promise;
}

} // namespace

std::vector<size_t> promising_thresholds(const Survey &survey, size_t least, size_t most)
{
    std::multimap<double, size_t, std::greater<>> by_worth;
    for (size_t threshold = least; threshold <= most; threshold *= 2) {
        const double promise = promise_of(threshold, survey);
        if (promise >= least_promise) {
            by_worth.emplace(promise - price_of_doubling * std::log2(threshold), threshold);
        }
    }
    std::vector<size_t> thresholds;
    thresholds.reserve(by_worth.size());
    for (const auto &[worth, threshold] : by_worth) {
        thresholds.push_back(threshold);
    }
    return thresholds;
}

std::vector<size_t> those_that_spare(const Cells &losing, size_t tried, const std::vector<size_t> &thresholds)
{
    std::vector<size_t> sparing;
    std::copy_if(thresholds.begin(), thresholds.end(), std::back_inserter(sparing), [&](size_t threshold) {
        return std::all_of(losing.begin(), losing.end(),
                           [&](const Cell &cell) { return (cell.size < threshold) != (cell.size < tried); });
    });
    return sparing;
}

} // namespace tune
