#pragma once

#include "probe/pair.h"
#include "tune/meter.h"

namespace ucxkit::tune {

/// Loads that libucp. `distance` is "near", "far" or "". Throws if the node cannot be measured so.
std::unique_ptr<Meter> meter_of_this_node(const std::string &libucp, const std::string &distance,
                                          double seconds);

/// What each process of a trial runs. It says when it is ready, and answers each "PATTERN SIZE" with its
/// time.
void serve_timed_pair(const probe::Pair::Member &member);

} // namespace ucxkit::tune
