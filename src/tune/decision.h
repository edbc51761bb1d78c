#pragma once

#include "tune/model.h"

namespace ucxkit::tune {

/// Fewer show nothing.
constexpr size_t least_rounds = 3;
/// A speed that differs from 1 by less counts as the same.
constexpr double margin = 0.02;

/// A ratio of speeds, and its 95% confidence interval. Above 1 is faster.
struct Estimate {
    double typical;
    double low;
    double high;
};

double median_of(std::vector<double> values);

/// From the logarithm of one ratio for each round. The highest and the lowest fifth are trimmed, since
/// a round can be disturbed.
Estimate estimate(std::vector<double> logarithms);

/// The speed of a candidate over some cells, as their geometric mean.
struct Figure {
    Estimate speed;
    Distance distance;
    /// "overall", or as in "in stream from 8 KiB to 32 KiB".
    std::string scope;
};

/// "1.52 (1.48 to 1.57) times as fast overall between sockets"
std::string describe(const Figure &figure);

struct Verdict {
    /// It is `unsure` if the noise could hide a large gain, and `unmeasured` if a distance lacks rounds.
    enum class Kind { wins, gains_nothing, loses, unsure, unmeasured };

    Kind kind = Kind::unmeasured;
    /// One for each distance, from the slowest.
    std::vector<Figure> overall;
    /// One for each distance, pattern and range of sizes, from the slowest.
    std::vector<Figure> ranges;
    /// What makes it lose; or else its best overall speed.
    Figure decisive = {};
};

/// A candidate wins if it is surely faster overall at one of the distances, is slower overall at none, and
/// surely loses a fifth in no pattern and range of sizes. The samples are from the same rounds.
Verdict judge(const Samples &before, const Samples &after, const Distances &distances);

/// The speed in one cell.
double speed_of(const Samples &before, const Samples &after, const Cell &cell);

} // namespace ucxkit::tune
