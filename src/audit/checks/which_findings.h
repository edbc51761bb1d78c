#pragma once

#include "finding.h"
#include "loader/program_loading.h"

namespace ucxkit::audit {

/// `expected` is the real path of the libdir that UCX must come from, or "".
Findings judge_loading(const ProgramLoading &loading, const std::string &expected = "");

} // namespace ucxkit::audit
