#pragma once

#include "base/text.h"

namespace audit {

/// The names as Slurm and ClusterShell write a set of them: "gpu7,n[01-63,70]".
std::string host_list(const Strings &names);

} // namespace audit
