#pragma once

#include "abi/compare.h"

namespace audit {

Findings judge_comparison(const abi::Comparison &comparison);
Findings judge_snapshot(const abi::Abi &saved);

} // namespace audit
