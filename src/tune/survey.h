#pragma once

#include "knobs.h"
#include "threshold.h"
#include "turn.h"

namespace tune {

/// A few rounds of these contestants, which are those of a Survey, at each distance that it can get.
Survey take_survey(const Turn &turn, const Knob &knob, const std::vector<Settings> &contestants);

/// Whether a host could move the cores to a distance that the survey lacks, where the knob may do harm.
bool lacks_a_distance(const Turn &turn, const Knob &knob, const Survey &survey);

/// A sentence for a survey that promises nothing, or lacks a distance.
std::string why_none_is_tried(const Knob &knob, const Survey &survey, const Library &library);

} // namespace tune
