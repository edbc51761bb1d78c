#pragma once

#include "doctor/host/node.h"

namespace ucxkit::audit {

/// The files of settings of the Open MPI that the environment leads to. Later ones win.
Strings open_mpi_conf_paths(const FileSystem &files, const Environment &environment);

/// Whether Open MPI would send its messages through a UCX with these transports.
OpenMpiChoice predict_open_mpi(const Node &node, const Environment &environment,
                               const Transports &transports);

} // namespace ucxkit::audit
