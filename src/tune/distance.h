#pragma once

#include "tune/model.h"

#include <functional>

namespace ucxkit::tune {

/// Has the home core write some cache lines, and returns the nanoseconds that one takes to read.
using Reading = std::function<double()>;

/// Two cores are near if the other reads what the home core wrote about as fast as that can itself.
Distance distance_by(const Reading &at_home, const Reading &abroad);

} // namespace ucxkit::tune
