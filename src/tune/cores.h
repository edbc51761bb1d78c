#pragma once

#include "tune/model.h"

#include <functional>

namespace ucxkit::tune {

using Cores = std::array<int, 2>;

/// Of those that this process may use: the first with the next, which is likely to be near it, and with
/// the last, if that is another. Each is of another physical core if it can. Throws if it has only one.
std::vector<Cores> choose_pairs();
/// Pins the calling thread.
void pin_to(int core);
/// Spins on both for a moment, and tells whether nothing else wanted them.
bool are_free(const Cores &cores);

/// Has the home core write some cache lines, and returns the nanoseconds that one takes to read.
using Reading = std::function<double()>;

/// Two cores are near if the other reads what the home core wrote about as fast as that can itself.
Distance distance_by(const Reading &at_home, const Reading &abroad);

} // namespace ucxkit::tune
