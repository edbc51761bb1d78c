#pragma once

#include "tune/judge.h"

namespace ucxkit::tune {

/// The powers of two between these are tried.
constexpr size_t lowest_threshold = 1024;
constexpr size_t highest_threshold = largest_size;

/// Interleaved rounds without a threshold of ours, and with the two at the ends of its range.
struct Survey {
    Samples as_is;
    Samples lowest;
    Samples highest;
};

/// Its cells at these distances, as far as they have had rounds enough to prove anything.
Survey usable_part(const Survey &survey, const Distances &distances);

/// Whether its rounds differ so much that they could hide a large gain.
bool is_too_noisy(const Survey &survey);

/// Those that the survey expects to gain, and does not show to lose anywhere, from the best.
std::vector<size_t> promising_thresholds(const Survey &survey);

/// For a threshold that is not tried: sentences on what --distance could gain; or "".
std::string what_a_distance_offers(const Survey &survey, const char *name, bool lacks_a_distance);

/// Those of `thresholds` that may still win, now that `tried` has lost in these cells.
std::vector<size_t> left_after(size_t tried, const Cells &losing, std::vector<size_t> thresholds);

} // namespace ucxkit::tune
