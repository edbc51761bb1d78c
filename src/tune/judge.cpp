#include "tune/judge.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <limits>

namespace ucxkit::tune {
namespace {

/// What some pattern must gain, as the geometric mean of its sizes, to be worth a setting.
constexpr double least_gain = 1.05;
/// The least speed that a cell may keep, against the present settings.
constexpr double least_speed = 0.95;
/// A gain that so many rounds cannot tell from the noise is none.
constexpr size_t most_rounds_for_gain = 15;
/// In a noisy cell, proof of the 5% would take hours. After so many rounds it is enough that it is
/// not surely slower, its estimate is within them, and a loss of twice as much is ruled out.
constexpr size_t ample_rounds = 42;
constexpr double least_noisy_speed = 0.90;
/// A sure loss that so many rounds cannot prove to be within the 5% counts as beyond them.
/// With half as many, a noisy cell that loses nothing too often gets there by chance.
constexpr size_t most_rounds_for_loss = 200;
/// A gain in two neighbouring sizes alone must be this many times as large, in logarithms.
constexpr double price_of_narrowness = 5;

enum class Gain { sure, possible, none };

size_t whole_rounds(const Samples &samples, Distance distance)
{
    size_t least = std::numeric_limits<size_t>::max();
    for (const Cell &cell : all_cells({distance})) {
        least = std::min(least, rounds_of(samples, cell));
    }
    return least;
}

/// Of the geometric mean of the cells, in the first `count` rounds.
Estimate mean_gain(const Rounds &rounds, const Cells &cells, size_t count)
{
    std::vector<double> means(count, 1);
    for (size_t round = 0; round < count; round++) {
        for (const Cell &cell : cells) {
            means[round] *= std::pow(rounds.best.at(cell)[round] / rounds.candidate.at(cell)[round],
                                     1 / static_cast<double>(cells.size()));
        }
    }
    return estimate(means);
}

Gain gain_at(Distance distance, const Rounds &rounds)
{
    const size_t count = whole_rounds(rounds.best, distance);
    if (count < least_rounds) {
        return Gain::possible;
    }
    std::vector<std::pair<Cells, double>> bands;
    for (const Pattern pattern : all_patterns) {
        Cells row;
        for (const size_t size : all_sizes()) {
            row.push_back({pattern, size, distance});
        }
        bands.emplace_back(row, least_gain);
        for (size_t i = 1; i < row.size(); i++) {
            bands.emplace_back(Cells{row[i - 1], row[i]}, std::pow(least_gain, price_of_narrowness));
        }
    }
    bool may_gain = false;
    for (const auto &[band, least] : bands) {
        const Estimate gain = mean_gain(rounds, band, count);
        if (gain.low >= least) {
            return Gain::sure;
        }
        may_gain |= gain.high >= least;
    }
    return may_gain && count < most_rounds_for_gain ? Gain::possible : Gain::none;
}

bool is_surely_slower(const Estimate &speed)
{
    return speed.high < 1;
}

bool is_safe(const Estimate &speed, size_t rounds)
{
    // The estimate alone will not do: looked at after each round, it soon strays over the line.
    if (rounds < ample_rounds || is_surely_slower(speed)) {
        return speed.low >= least_speed;
    }
    return speed.typical >= least_speed && speed.low >= least_noisy_speed;
}

/// Of a hundred cells, a few seem to lose by chance alone. So a small loss needs more rounds.
bool loses(const Estimate &speed, size_t rounds)
{
    if (rounds >= most_rounds_for_loss) {
        return is_surely_slower(speed) && !is_safe(speed, rounds);
    }
    return speed.high < (rounds >= ample_rounds ? least_speed : least_noisy_speed);
}

/// All at once, since a round of a few cells spends most of its time on starting the processes.
Cells cells_in_doubt(const Rounds &rounds, const Distances &in_reach)
{
    Cells doubtful;
    for (const Cell &cell : all_cells(all_distances)) {
        const bool is_in_reach = in_reach.count(cell.distance) != 0;
        const size_t count = rounds_of(rounds.candidate, cell);
        if (count < least_rounds) {
            if (is_in_reach) {
                doubtful.push_back(cell);
            }
            continue;
        }
        const Estimate speed = speed_of(rounds.present, rounds.candidate, cell);
        if (is_in_reach ? !is_safe(speed, count) : speed.typical < least_noisy_speed) {
            doubtful.push_back(cell);
        }
    }
    return doubtful;
}

double middle_of(const std::vector<double> &sorted)
{
    return (sorted.at((sorted.size() - 1) / 2) + sorted.at(sorted.size() / 2)) / 2;
}

} // namespace

double median_of(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    return middle_of(values);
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
        return {middle_of(means), 0, std::numeric_limits<double>::infinity()};
    }
    const auto rank = static_cast<size_t>(outside);
    return {middle_of(means), means[rank - 1], means[means.size() - rank]};
}

Estimate speed_of(const Samples &before, const Samples &after, const Cell &cell)
{
    std::vector<double> ratios = before.at(cell);
    for (size_t round = 0; round < ratios.size(); round++) {
        ratios[round] /= after.at(cell).at(round);
    }
    return estimate(ratios);
}

Cells losing_cells(const Rounds &rounds)
{
    std::multimap<double, Cell> by_speed;
    for (const auto &[cell, times] : rounds.candidate) {
        const Estimate speed = speed_of(rounds.present, rounds.candidate, cell);
        if (loses(speed, times.size())) {
            by_speed.emplace(speed.typical, cell);
        }
    }
    Cells losing;
    for (const auto &[speed, cell] : by_speed) {
        losing.push_back(cell);
    }
    return losing;
}

std::string describe_best_gain(const Rounds &rounds)
{
    std::pair<Cell, Estimate> best{};
    for (const auto &[cell, times] : rounds.best) {
        const Estimate gain = speed_of(rounds.best, rounds.candidate, cell);
        if (gain.low > best.second.low) {
            best = {cell, gain};
        }
    }
    return fmt::format("{} {:.1f} times as fast", describe(best.first), best.second.typical);
}

std::string describe_loss(const Rounds &rounds, const Cell &cell)
{
    return fmt::format("leaves {} with {:.2f} of its speed", describe(cell),
                       speed_of(rounds.present, rounds.candidate, cell).typical);
}

Verdict judge(const Rounds &rounds, const Distances &in_reach)
{
    const Cells losing = losing_cells(rounds);
    if (!losing.empty()) {
        return {Verdict::Kind::loses, losing};
    }
    bool gains = false;
    Distances undecided;
    for (const Distance distance : all_distances) {
        const Gain gain = gain_at(distance, rounds);
        gains |= gain == Gain::sure;
        if (gain == Gain::possible && in_reach.count(distance) != 0) {
            undecided.insert(distance);
        }
    }
    if (!gains) {
        return {undecided.empty() ? Verdict::Kind::gains_nothing : Verdict::Kind::may_gain,
                all_cells(undecided)};
    }
    const Cells doubtful = cells_in_doubt(rounds, in_reach);
    return {doubtful.empty() ? Verdict::Kind::wins : Verdict::Kind::may_lose, doubtful};
}

} // namespace ucxkit::tune
