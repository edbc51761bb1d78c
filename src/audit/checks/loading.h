#pragma once

#include "base/finding.h"
#include "loader/which.h"

namespace audit {

Findings judge_loading(const Loading &loading);

} // namespace audit
