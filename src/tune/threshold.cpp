#include "threshold.h"

#include "judge.h"

#include <algorithm>
#include <cmath>

namespace tune {
namespace {

/// A survey is too short to tell smaller differences.
constexpr double survey_noise = 1.15;
/// Half of the rounds must lie this near to their cell's estimate.
constexpr double most_scatter = 1.25;
/// No noise explains a speed below this. A small message can take twice as long by chance.
constexpr double hopeless_speed = 0.3;
/// One real loss rules a threshold out, so it weighs more than a gain.
constexpr double weight_of_loss = 4;
/// As much as if two cells were twice as fast.
const double least_gains = 2 * std::log(2);
/// A higher threshold takes more memory, so it must promise more.
constexpr double price_of_doubling = 0.1;

struct Forecast {
    /// Sums of the logarithms of the speeds, both positive.
    double gains = 0;
    double losses = 0;
    double worst_speed = 1;
};

Forecast forecast_for(size_t threshold, const Survey &survey)
{
    Forecast forecast;
    for (const auto &[cell, times] : survey.as_is) {
        const Samples &with_threshold = cell.size < threshold ? survey.highest : survey.lowest;
        const double speed = speed_of(survey.as_is, with_threshold, cell).typical;
        forecast.gains += speed > survey_noise ? std::log(speed) : 0;
        forecast.losses -= speed < 1 / survey_noise ? std::log(speed) : 0;
        forecast.worst_speed = std::min(forecast.worst_speed, speed);
    }
    return forecast;
}

} // namespace

bool is_too_noisy(const Survey &survey)
{
    std::vector<double> deviations;
    for (const auto &[cell, times] : survey.as_is) {
        const double typical = speed_of(survey.as_is, survey.highest, cell).typical;
        for (size_t round = 0; round < times.size(); round++) {
            deviations.push_back(std::abs(std::log(times[round] / survey.highest.at(cell)[round] / typical)));
        }
    }
    return median_of(deviations) > std::log(most_scatter);
}

std::vector<size_t> promising_thresholds(const Survey &survey, size_t least, size_t most)
{
    std::multimap<double, size_t, std::greater<>> by_worth;
    for (size_t threshold = least; threshold <= most; threshold *= 2) {
        const Forecast forecast = forecast_for(threshold, survey);
        if (forecast.gains >= least_gains && forecast.worst_speed > hopeless_speed) {
            const double price = weight_of_loss * forecast.losses + price_of_doubling * std::log2(threshold);
            by_worth.emplace(forecast.gains - price, threshold);
        }
    }
    std::vector<size_t> thresholds;
    thresholds.reserve(by_worth.size());
    for (const auto &[worth, threshold] : by_worth) {
        thresholds.push_back(threshold);
    }
    return thresholds;
}

std::vector<size_t> left_after(size_t tried, const Cells &losing, std::vector<size_t> thresholds)
{
    // A size below the threshold that lost would lose again with each threshold above it.
    size_t most = largest_size;
    for (const Cell &cell : losing) {
        most = cell.size < tried ? std::min(most, cell.size) : most;
    }
    const auto is_out = [&](size_t threshold) { return threshold == tried || threshold > most; };
    thresholds.erase(std::remove_if(thresholds.begin(), thresholds.end(), is_out), thresholds.end());
    return thresholds;
}

} // namespace tune
