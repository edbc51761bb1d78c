#pragma once

#include "tune/model.h"

namespace ucxkit::tune {

/// Fewer can prove nothing.
constexpr size_t least_rounds = 6;

/// A ratio, and the range in which the true one lies with 95% confidence.
struct Estimate {
    double typical;
    double low;
    double high;
};

double median_of(std::vector<double> values);

/// Hodges and Lehmann's estimate, with Wilcoxon's range, which is endless below `least_rounds`.
/// It shrugs off outliers as a median does. But where a cell has two speeds, by the luck of each
/// process, it lies between them, and does not jump to the one that was seen more.
Estimate estimate(const std::vector<double> &ratios);

/// The speed of `after` against `before`, compared within each round. Above 1 is faster.
Estimate speed_of(const Samples &before, const Samples &after, const Cell &cell);

/// Interleaved rounds. The first ones cover all cells, and later ones those still in doubt.
struct Rounds {
    Samples present;
    /// With the settings that have won so far. Its rounds end when the gain is sure.
    Samples best;
    /// With those, and one more.
    Samples candidate;
};

struct Verdict {
    enum class Kind { wins, gains_nothing, loses, may_gain, may_lose };

    Kind kind;
    /// Those that lose, from the worst; or those that need another round.
    Cells cells;

    bool is_open() const { return kind == Kind::may_gain || kind == Kind::may_lose; }
};

/// The cells that lose too much against the present settings, from the worst.
Cells losing_cells(const Rounds &rounds);

/// "stream at 16 KiB between cores that share a cache 2.3 times as fast", of the cell whose gain is the
/// surest.
std::string describe_best_gain(const Rounds &rounds);
/// "leaves stream at 1 MiB between cores that share no cache with 0.80 of its speed"
std::string describe_loss(const Rounds &rounds, const Cell &cell);

/// It wins if no cell loses against the present settings, and some pattern surely gains against the
/// best ones: 5% over all its sizes, or much more over two that are neighbours.
/// Each cell at the distances `in_reach` must be proven safe. The others only must not seem to lose.
Verdict judge(const Rounds &rounds, const Distances &in_reach);

} // namespace ucxkit::tune
