#pragma once

#include "abi/compare.h"

namespace ucxkit::audit {

Findings judge_comparison(const abi::Comparison &comparison);
Findings judge_snapshot(const abi::Abi &saved);

} // namespace ucxkit::audit
