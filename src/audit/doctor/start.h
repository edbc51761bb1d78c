#pragma once

#include "doctor/stages.h"

namespace ucxkit::audit {

/// Runs the plan on the subject's UCX, as its program would start it.
probe::Trial run_trial(const Situation &situation, const Host &host, probe::Plan plan);

} // namespace ucxkit::audit
