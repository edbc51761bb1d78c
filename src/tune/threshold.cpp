#include "tune/threshold.h"

#include "common/sizes.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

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

/// The rounds that the survey expects of this threshold.
Rounds forecast(const Survey &survey, size_t threshold)
{
    Rounds rounds{survey.as_is, survey.as_is, {}};
    for (const auto &[cell, times] : survey.as_is) {
        rounds.candidate[cell] = (cell.size < threshold ? survey.highest : survey.lowest).at(cell);
    }
    return rounds;
}

std::string advice_for(Distance distance)
{
    return fmt::format("To tune only {}, give --distance {}.", describe(Distances{distance}),
                       name_of(distance));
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

std::vector<size_t> promising_thresholds(const Survey &survey)
{
    std::multimap<double, size_t, std::greater<>> by_worth;
    for (size_t threshold = lowest_threshold; threshold <= highest_threshold; threshold *= 2) {
        const Rounds expected = forecast(survey, threshold);
        // Sums of the logarithms of the speeds, both positive.
        double gains = 0;
        double losses = 0;
        for (const auto &[cell, times] : expected.present) {
            const double speed = speed_of(expected.present, expected.candidate, cell).typical;
            gains += speed > survey_noise ? std::log(speed) : 0;
            losses -= speed < 1 / survey_noise ? std::log(speed) : 0;
        }
        if (gains >= least_gains && losing_cells(expected).empty()) {
            const double price = weight_of_loss * losses + price_of_doubling * std::log2(threshold);
            by_worth.emplace(gains - price, threshold);
        }
    }
    std::vector<size_t> thresholds;
    thresholds.reserve(by_worth.size());
    for (const auto &[worth, threshold] : by_worth) {
        thresholds.push_back(threshold);
    }
    return thresholds;
}

std::string what_a_distance_offers(const Survey &survey, const char *name, bool lacks_a_distance)
{
    const Distances seen = distances_in(survey.as_is);
    for (const Distance distance : seen) {
        const Survey part = usable_part(survey, {distance});
        const std::vector<size_t> promising = promising_thresholds(part);
        if (promising.empty()) {
            continue;
        }
        const size_t best = promising.front();
        const Rounds everywhere = forecast(survey, best);
        const Cells losing = losing_cells(everywhere);
        const std::string harm = losing.empty() ? "may do harm when this virtual machine's cores move"
                                                : describe_loss(everywhere, losing.front());
        return fmt::format("{}={} promises to make {}, but {}. {}", name, size_as_setting(best),
                           describe_best_gain(forecast(part, best)), harm, advice_for(distance));
    }
    // Some hosts have no far cores, but all have near ones.
    if (lacks_a_distance && seen.count(Distance::near) == 0) {
        return fmt::format("This virtual machine's cores shared no cache while {} was measured. {}", name,
                           advice_for(Distance::near));
    }
    return "";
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
