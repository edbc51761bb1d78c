#pragma once

#include "tune/topology.h"

#include <functional>

namespace ucxkit::tune {

/// Pins the calling thread.
void pin_to(int core);
/// Spins on both for a moment, and tells whether nothing else wanted them.
bool are_free(const Cores &cores);

/// Tells by timing whether two virtual cores share an L3 cache just now. Takes a few milliseconds.
bool are_near(const Cores &cores);

/// Has the first core write some cache lines, and returns the nanoseconds that one takes to read.
using Reading = std::function<double()>;

/// Two cores are near if the second reads what the first wrote about as fast as the first can itself.
bool are_near(const Reading &at_home, const Reading &abroad);

} // namespace ucxkit::tune
