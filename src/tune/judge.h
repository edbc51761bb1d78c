#pragma once

#include "model.h"

namespace tune {

/// The least speed that a cell may keep, against the present settings.
constexpr double least_speed = 0.95;

/// A median, and the range in which the true one lies with 95% confidence.
struct Estimate {
    double median;
    double low;
    double high;
};

/// Assumes nothing of how the values are spread. The range is endless for fewer than six.
Estimate estimate(std::vector<double> values);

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

/// It wins if no cell loses against the present settings, and the geometric mean of some
/// pattern's sizes surely gains `least_gain` against the best ones.
Verdict judge(const Rounds &rounds, double least_gain);

} // namespace tune
