#pragma once

#include "tune/judge.h"

namespace ucxkit::tune {

/// Interleaved rounds without a threshold of ours, and with the two at the ends of its range.
struct Survey {
    Samples as_is;
    Samples lowest;
    Samples highest;
};

/// Its cells at these distances, as far as they have had rounds enough to prove anything.
Survey usable_part(const Survey &survey, const Distances &distances);

/// The rounds that it expects of this threshold.
Rounds forecast(const Survey &survey, size_t threshold);

/// Whether its rounds differ so much that they could hide a large gain.
bool is_too_noisy(const Survey &survey);

/// The powers of two from `least` to `most` that the survey expects to gain, from the best.
/// Those that it shows to lose somewhere are left out.
std::vector<size_t> promising_thresholds(const Survey &survey, size_t least, size_t most);

/// Those of `thresholds` that may still win, now that `tried` has lost in these cells.
std::vector<size_t> left_after(size_t tried, const Cells &losing, std::vector<size_t> thresholds);

} // namespace ucxkit::tune
