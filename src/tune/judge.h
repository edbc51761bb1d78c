#pragma once

#include "model.h"

namespace tune {

/// The least speed that a cell may keep, against the present settings.
constexpr double least_speed = 0.95;

/// A ratio, and the range in which the true one lies with 95% confidence.
struct Estimate {
    double typical;
    double low;
    double high;
};

double median_of(std::vector<double> values);

/// Hodges and Lehmann's estimate, with Wilcoxon's range, which is endless for fewer than six.
/// It shrugs off outliers as a median does. But where a machine changes between two states, as when
/// virtual cores move, it lies between them, and does not jump to the one that was seen more.
Estimate estimate(const std::vector<double> &ratios);

/// The speed of `after` against `before`, compared within each round. Above 1 is faster.
Estimate speed_of(const Samples &before, const Samples &after, const Cell &cell);

/// Interleaved rounds. The first ones cover all cells, and later ones those still in doubt.
struct Rounds {
    Samples present;
    /// With the settings that have won so far.
    Samples best;
    /// With those, and one more.
    Samples candidate;
};

struct Verdict {
    enum class Kind { wins, gains_nothing, loses, open };

    Kind kind;
    /// Those that lose, from the worst; or those that need another round.
    Cells cells;
};

/// It wins if no cell loses against the present settings, and some pattern surely gains against the
/// best ones: `least_gain` over all its sizes, or much more over two that are neighbours.
Verdict judge(const Rounds &rounds, double least_gain);

} // namespace tune
