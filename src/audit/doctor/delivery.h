#pragma once

#include "doctor/diagnosis.h"
#include "doctor/subject.h"

namespace ucxkit::audit {

/// What the files of one UCX bring to a process.
struct Delivery {
    /// Each that the kit or this UCX knows, taken through the steps built, shipped and loads.
    Transports transports;
    /// The libraries and the modules' files, whether they load or not.
    Libraries libraries;
    /// Empty if it is not known.
    std::string version;
    /// The stems of the modules that would load, but for UCX_MODULES.
    Strings unselected;
};

/// Loads the modules into the subject's process, whatever UCX_MODULES says.
Delivery examine_delivery(Subject &subject, const Settings &settings);

/// The cause and the remedy of a load that fails. `entry` may be null.
Obstacle obstacle_of(const std::vector<Fault> &faults, const known::ModuleEntry *entry);

} // namespace ucxkit::audit
