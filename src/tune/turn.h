#pragma once

#include "tune/meter.h"

namespace ucxkit::tune {

/// The meter, for the time that one knob gets.
struct Turn {
    Meter &meter;
    Distances wanted;
    double seconds_for_later;

    /// A single distance that is wanted is waited for, so it counts as in reach.
    Distances in_reach() const { return wanted == all_distances ? meter.distances_in_reach() : wanted; }
    bool has_time() const { return meter.seconds_left() > seconds_for_later; }
};

} // namespace ucxkit::tune
