#include "tune/decision.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <numeric>

namespace ucxkit::tune {
namespace {

constexpr double least_speed_in_range = 0.8;
constexpr double large_gain = 1.1;
/// The largest size of each range.
constexpr std::array<size_t, 6> range_ends = {512,          4UL << 10U, 32UL << 10U,
                                              256UL << 10U, 2UL << 20U, largest_size};

/// Student's t for 95%, from 2 degrees of freedom on, within 2%.
double student(double freedom)
{
    return 1.96 + 2.4 / (freedom - 0.975);
}

double mean_of(const std::vector<double> &values)
{
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// For each round, the mean logarithm of the speeds in the cells that pass.
template <typename Test> std::vector<double> by_round(const Samples &before, const Samples &after, Test test)
{
    std::vector<double> means;
    double cells = 0;
    for (const auto &[cell, times] : after) {
        if (test(cell)) {
            cells++;
            means.resize(times.size());
            for (size_t round = 0; round < times.size(); round++) {
                means[round] += (std::log(before.at(cell).at(round) / times[round]) - means[round]) / cells;
            }
        }
    }
    return means;
}

void add_figures(Verdict &verdict, const Samples &before, const Samples &after, Distance distance)
{
    const auto add = [&](std::vector<Figure> &figures, const std::string &scope, auto test) {
        const std::vector<double> rounds = by_round(
            before, after, [&](const Cell &cell) { return cell.distance == distance && test(cell); });
        if (rounds.size() >= least_rounds) {
            const Figure figure{estimate(rounds), distance, scope};
            const auto is_faster = [&](const Figure &other) {
                return other.speed.typical > figure.speed.typical;
            };
            figures.insert(std::find_if(figures.begin(), figures.end(), is_faster), figure);
        }
    };
    add(verdict.overall, "overall", [](const Cell &) { return true; });
    for (const Pattern pattern : node_patterns) {
        size_t first = smallest_size;
        for (const size_t last : range_ends) {
            add(verdict.ranges,
                fmt::format("in {} from {} to {}", name_of(pattern), size_text(first), size_text(last)),
                [&](const Cell &cell) {
                    return cell.pattern == pattern && cell.size >= first && cell.size <= last;
                });
            first = 2 * last;
        }
    }
}

} // namespace

double median_of(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

Estimate estimate(std::vector<double> logarithms)
{
    // Yuen's interval for a trimmed mean, whose variance is that of the values clamped to the kept ones.
    std::sort(logarithms.begin(), logarithms.end());
    const auto trimmed = static_cast<ptrdiff_t>(logarithms.size() / 5);
    const std::vector<double> kept(logarithms.begin() + trimmed, logarithms.end() - trimmed);
    for (double &value : logarithms) {
        value = std::clamp(value, kept.front(), kept.back());
    }
    double squares = 0;
    for (const double value : logarithms) {
        squares += std::pow(value - mean_of(logarithms), 2);
    }
    const auto count = static_cast<double>(kept.size());
    const double reach = kept.size() < least_rounds
                             ? INFINITY
                             : student(count - 1) * std::sqrt(squares / (count * (count - 1)));
    return {std::exp(mean_of(kept)), std::exp(mean_of(kept) - reach), std::exp(mean_of(kept) + reach)};
}

std::string describe(const Figure &figure)
{
    return fmt::format("{:.2f} ({:.2f} to {:.2f}) times as fast {} {}", figure.speed.typical,
                       figure.speed.low, figure.speed.high, figure.scope, describe(figure.distance));
}

Verdict judge(const Samples &before, const Samples &after, const Distances &distances)
{
    Verdict verdict;
    for (const Distance distance : distances) {
        add_figures(verdict, before, after, distance);
    }
    if (verdict.overall.empty()) {
        return verdict;
    }
    const auto decide = [&](Verdict::Kind kind, const Figure &decisive) {
        verdict.kind = kind;
        verdict.decisive = decisive;
        return verdict;
    };
    const Figure &worst = verdict.overall.front();
    const Figure &best = verdict.overall.back();
    const auto overall_reaches = [&](double Estimate::*bound, double speed) {
        return std::any_of(verdict.overall.begin(), verdict.overall.end(),
                           [&](const Figure &figure) { return figure.speed.*bound > speed; });
    };
    const bool is_slower = worst.speed.typical < 1 - margin;
    if (is_slower && worst.speed.high < 1) {
        return decide(Verdict::Kind::loses, worst);
    }
    for (const Figure &range : verdict.ranges) {
        if (range.speed.high < least_speed_in_range) {
            return decide(Verdict::Kind::loses, range);
        }
    }
    if (verdict.overall.size() < distances.size()) {
        return decide(Verdict::Kind::unmeasured, best);
    }
    if (overall_reaches(&Estimate::low, 1 + margin)) {
        return is_slower ? decide(Verdict::Kind::unsure, worst) : decide(Verdict::Kind::wins, best);
    }
    const bool may_gain = overall_reaches(&Estimate::high, large_gain);
    return decide(may_gain ? Verdict::Kind::unsure : Verdict::Kind::gains_nothing, best);
}

double speed_of(const Samples &before, const Samples &after, const Cell &cell)
{
    return estimate(by_round(before, {{cell, after.at(cell)}}, [](const Cell &) { return true; })).typical;
}

} // namespace ucxkit::tune
