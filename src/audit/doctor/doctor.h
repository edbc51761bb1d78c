#pragma once

#include "doctor/diagnosis.h"
#include "doctor/host/survey.h"
#include "doctor/subject.h"

namespace ucxkit::audit {

struct Questions {
    /// The words of --need.
    Strings needs;
    /// The time for each child of --run. Nothing if UCX is not to be run.
    std::optional<std::chrono::seconds> run_limit;
};

/// Takes each transport of the subject through the six steps, on the node that `viewpoint` shows.
Diagnosis diagnose(Subject &subject, const Viewpoint &viewpoint, const Questions &questions);

} // namespace ucxkit::audit
