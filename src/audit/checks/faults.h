#pragma once

#include "loader/process.h"

/// The words for a fault of loading, which are the same in every command.
namespace ucxkit::audit {

std::string describe(const Fault &fault);
std::string remedy_for(const Fault &fault);

/// Whether what is lacking is a part of UCX.
bool concerns_ucx(const Fault &fault);

} // namespace ucxkit::audit
