#include "judge.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tune {
namespace {

/// A gain that so many rounds cannot tell from the noise is none.
constexpr size_t most_rounds_for_gain = 15;
/// In a noisy cell, proof of the 5% would take hours. After so many rounds it is enough
/// that its median is within them, and a loss of twice as much is ruled out.
constexpr size_t ample_rounds = 21;
constexpr double least_noisy_speed = 0.90;

/// How many of the smallest of `count` values lie below the true median, at 97.5% confidence.
size_t surely_below_median(size_t count)
{
    double chance_of_exactly = std::pow(0.5, count);
    double chance_of_at_most = chance_of_exactly;
    size_t below = 0;
    while (chance_of_at_most <= 0.025) {
        chance_of_exactly *= static_cast<double>(count - below) / static_cast<double>(below + 1);
        chance_of_at_most += chance_of_exactly;
        below++;
    }
    return below;
}

size_t whole_rounds(const Samples &samples)
{
    size_t least = std::numeric_limits<size_t>::max();
    for (const auto &[cell, times] : samples) {
        least = std::min(least, times.size());
    }
    return least;
}

Estimate gain_of(const Rounds &rounds, Pattern pattern)
{
    const std::vector<size_t> sizes = all_sizes();
    std::vector<double> means(whole_rounds(rounds.candidate), 1);
    for (size_t round = 0; round < means.size(); round++) {
        for (const size_t size : sizes) {
            const Cell cell{pattern, size};
            means[round] *= std::pow(rounds.best.at(cell)[round] / rounds.candidate.at(cell)[round],
                                     1 / static_cast<double>(sizes.size()));
        }
    }
    return estimate(means);
}

Verdict::Kind judge_gain(const Rounds &rounds, double least_gain)
{
    bool may_gain = false;
    for (const Pattern pattern : all_patterns) {
        const Estimate gain = gain_of(rounds, pattern);
        if (gain.low >= least_gain) {
            return Verdict::Kind::wins;
        }
        may_gain |= gain.high >= least_gain;
    }
    const bool is_worth_more = may_gain && whole_rounds(rounds.candidate) < most_rounds_for_gain;
    return is_worth_more ? Verdict::Kind::open : Verdict::Kind::gains_nothing;
}

bool is_safe(const Estimate &speed, size_t rounds)
{
    return speed.low >= least_speed ||
           (rounds >= ample_rounds && speed.median >= least_speed && speed.low >= least_noisy_speed);
}

/// Of a hundred cells, a few seem to lose by chance alone. So a small loss needs more rounds.
bool surely_loses(const Estimate &speed, size_t rounds)
{
    return speed.high < (rounds >= ample_rounds ? least_speed : least_noisy_speed);
}

} // namespace

Estimate estimate(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    const size_t count = values.size();
    const double median = (values.at((count - 1) / 2) + values.at(count / 2)) / 2;
    const size_t outside = surely_below_median(count);
    if (outside == 0) {
        return {median, 0, std::numeric_limits<double>::infinity()};
    }
    return {median, values[outside - 1], values[count - outside]};
}

Estimate speed_of(const Samples &before, const Samples &after, const Cell &cell)
{
    std::vector<double> ratios = before.at(cell);
    for (size_t round = 0; round < ratios.size(); round++) {
        ratios[round] /= after.at(cell).at(round);
    }
    return estimate(ratios);
}

Verdict judge(const Rounds &rounds, double least_gain)
{
    const auto speed_at = [&](const Cell &cell) { return speed_of(rounds.present, rounds.candidate, cell); };
    Cells losing;
    Cells doubtful;
    for (const auto &[cell, times] : rounds.candidate) {
        if (surely_loses(speed_at(cell), times.size())) {
            losing.push_back(cell);
        } else if (!is_safe(speed_at(cell), times.size())) {
            doubtful.push_back(cell);
        }
    }
    if (!losing.empty()) {
        std::sort(losing.begin(), losing.end(),
                  [&](const Cell &a, const Cell &b) { return speed_at(a).median < speed_at(b).median; });
        return {Verdict::Kind::loses, losing};
    }
    const Verdict::Kind gain = judge_gain(rounds, least_gain);
    if (gain == Verdict::Kind::wins) {
        return {doubtful.empty() ? Verdict::Kind::wins : Verdict::Kind::open, doubtful};
    }
    return {gain, gain == Verdict::Kind::open ? all_cells() : Cells()};
}

} // namespace tune
