#include "tune/threshold.h"

#include <algorithm>
#include <cmath>

namespace ucxkit::tune {
namespace {

/// A survey is too short to tell smaller differences.
constexpr double survey_noise = 1.15;
/// Half of the rounds must lie this near to their cell's estimate.
constexpr double most_scatter = 1.25;
/// One real loss rules a threshold out, so it weighs more than a gain.
constexpr double weight_of_loss = 4;
/// As much as if two cells were twice as fast.
const double least_gains = 2 * std::log(2);
/// A higher threshold takes more memory, so it must promise more.
constexpr double price_of_doubling = 0.1;

/// Sums of the logarithms of the speeds, both positive.
struct Balance {
    double gains = 0;
    double losses = 0;
};

Balance balance_of(const Rounds &rounds)
{
    Balance balance;
    for (const auto &[cell, times] : rounds.present) {
        const double speed = speed_of(rounds.present, rounds.candidate, cell).typical;
        balance.gains += speed > survey_noise ? std::log(speed) : 0;
        balance.losses -= speed < 1 / survey_noise ? std::log(speed) : 0;
    }
    return balance;
}

} // namespace

Survey usable_part(const Survey &survey, const Distances &distances)
{
    Survey part;
    for (const auto &[cell, times] : survey.as_is) {
        if (distances.count(cell.distance) != 0 && times.size() >= least_rounds) {
            part.as_is[cell] = times;
            part.lowest[cell] = survey.lowest.at(cell);
            part.highest[cell] = survey.highest.at(cell);
        }
    }
    return part;
}

Rounds forecast(const Survey &survey, size_t threshold)
{
    Rounds rounds{survey.as_is, survey.as_is, {}};
    for (const auto &[cell, times] : survey.as_is) {
        rounds.candidate[cell] = (cell.size < threshold ? survey.highest : survey.lowest).at(cell);
    }
    return rounds;
}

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
        const Rounds expected = forecast(survey, threshold);
        const Balance balance = balance_of(expected);
        if (balance.gains >= least_gains && losing_cells(expected).empty()) {
            const double price = weight_of_loss * balance.losses + price_of_doubling * std::log2(threshold);
            by_worth.emplace(balance.gains - price, threshold);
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

} // namespace ucxkit::tune
