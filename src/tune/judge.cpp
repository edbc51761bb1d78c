#include "judge.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tune {
namespace {

/// A gain that so many rounds cannot tell from the noise is none.
constexpr size_t most_rounds_for_gain = 15;
/// In a noisy cell, proof of the 5% would take hours. After so many rounds it is enough
/// that its estimate is within them, and a loss of twice as much is ruled out.
constexpr size_t ample_rounds = 21;
constexpr double least_noisy_speed = 0.90;
/// A gain in two neighbouring sizes alone must be this many times as large, in logarithms.
constexpr double price_of_narrowness = 5;

size_t whole_rounds(const Samples &samples)
{
    size_t least = std::numeric_limits<size_t>::max();
    for (const auto &[cell, times] : samples) {
        least = std::min(least, times.size());
    }
    return least;
}

Estimate gain_of(const Rounds &rounds, Pattern pattern, const std::vector<size_t> &sizes)
{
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
    const std::vector<size_t> sizes = all_sizes();
    std::vector<std::pair<std::vector<size_t>, double>> bands{{sizes, least_gain}};
    for (size_t i = 1; i < sizes.size(); i++) {
        bands.push_back({{sizes[i - 1], sizes[i]}, std::pow(least_gain, price_of_narrowness)});
    }
    bool may_gain = false;
    for (const Pattern pattern : all_patterns) {
        for (const auto &[band, least] : bands) {
            const Estimate gain = gain_of(rounds, pattern, band);
            if (gain.low >= least) {
                return Verdict::Kind::wins;
            }
            may_gain |= gain.high >= least;
        }
    }
    const bool is_worth_more = may_gain && whole_rounds(rounds.candidate) < most_rounds_for_gain;
    return is_worth_more ? Verdict::Kind::open : Verdict::Kind::gains_nothing;
}

bool is_safe(const Estimate &speed, size_t rounds)
{
    return speed.low >= least_speed ||
           (rounds >= ample_rounds && speed.typical >= least_speed && speed.low >= least_noisy_speed);
}

/// Of a hundred cells, a few seem to lose by chance alone. So a small loss needs more rounds.
bool surely_loses(const Estimate &speed, size_t rounds)
{
    return speed.high < (rounds >= ample_rounds ? least_speed : least_noisy_speed);
}

} // namespace

double median_of(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

Estimate estimate(const std::vector<double> &ratios)
{
    std::vector<double> means;
    for (size_t i = 0; i < ratios.size(); i++) {
        for (size_t j = 0; j <= i; j++) {
            means.push_back(std::sqrt(ratios[i] * ratios[j]));
        }
    }
    std::sort(means.begin(), means.end());
    const auto count = static_cast<double>(ratios.size());
    const double spread = std::sqrt(count * (count + 1) * (2 * count + 1) / 24);
    const double outside = std::floor(count * (count + 1) / 4 - 1.96 * spread + 0.5);
    if (outside < 1) {
        return {median_of(means), 0, std::numeric_limits<double>::infinity()};
    }
    const auto rank = static_cast<size_t>(outside);
    return {median_of(means), means[rank - 1], means[means.size() - rank]};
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
                  [&](const Cell &a, const Cell &b) { return speed_at(a).typical < speed_at(b).typical; });
        return {Verdict::Kind::loses, losing};
    }
    const Verdict::Kind gain = judge_gain(rounds, least_gain);
    if (gain == Verdict::Kind::wins) {
        return {doubtful.empty() ? Verdict::Kind::wins : Verdict::Kind::open, doubtful};
    }
    return {gain, gain == Verdict::Kind::open ? all_cells() : Cells()};
}

} // namespace tune
