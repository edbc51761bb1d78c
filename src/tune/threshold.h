#pragma once

#include "model.h"

namespace tune {

/// Interleaved rounds without a threshold of ours, and with the two at the ends of its range.
struct Survey {
    Samples as_is;
    Samples lowest;
    Samples highest;
};

/// Whether its rounds differ so much that they could hide a large gain.
bool is_too_noisy(const Survey &survey);

/// The powers of two from `least` to `most` that the survey expects to gain, from the best.
std::vector<size_t> promising_thresholds(const Survey &survey, size_t least, size_t most);

/// Those of `thresholds` that may still win, now that `tried` has lost in these cells.
std::vector<size_t> left_after(size_t tried, const Cells &losing, std::vector<size_t> thresholds);

} // namespace tune
