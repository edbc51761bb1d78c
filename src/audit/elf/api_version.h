#pragma once

#include "elf/binary.h"

namespace ucxkit::audit {

/// The minor version of the headers that `binary` was compiled with, which ucp_init passes on to
/// ucp_init_version. Nothing unless it is x86-64 code that makes that call with constants.
std::optional<int> api_minor_of(const Binary &binary);

} // namespace ucxkit::audit
