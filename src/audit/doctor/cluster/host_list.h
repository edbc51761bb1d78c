#pragma once

#include "common/text.h"

namespace ucxkit::audit {

/// The names as Slurm and ClusterShell write a set of them: "gpu7,n[01-63,70]".
std::string host_list(const Strings &names);

} // namespace ucxkit::audit
