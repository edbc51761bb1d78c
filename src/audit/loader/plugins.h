#pragma once

#include "loader/settings.h"

namespace ucxkit::audit {

struct PluginLoad {
    std::string name;
    Attempt attempt;
};

/// Opens the libraries through which MPI reaches UCX at run time: Open MPI's and UCC's plug-ins.
/// If the program is an MPI launcher, the MPI library that belongs to it comes first.
std::vector<PluginLoad> load_plugins(Process &process, const Environment &environment);

} // namespace ucxkit::audit
