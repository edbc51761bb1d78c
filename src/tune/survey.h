#pragma once

#include "tune/knobs.h"
#include "tune/threshold.h"
#include "tune/turn.h"

namespace ucxkit::tune {

/// A few rounds of these candidates, which are those of a Survey, at each distance that is in reach.
Survey take_survey(const Turn &turn, const Knob &knob, const std::vector<Settings> &candidates);

/// Whether a host could move the cores to a distance that is out of reach, where the knob may do harm.
/// It does not count that they have been there, or the answer would depend on when the host moves them.
bool lacks_a_distance(const Turn &turn, const Knob &knob);

/// For a knob that is not tried: sentences on what --distance could gain; or "".
std::string what_a_distance_offers(const Turn &turn, const Knob &knob, const Survey &survey);

} // namespace ucxkit::tune
