#pragma once

#include <string_view>

namespace ucxkit::audit {

/// Whether aarch64 code uses the atomics of Armv8.1 without asking the CPU first.
/// UCX counts with atomics, so any build for 8.1 or later does.
bool needs_arm_lse(std::string_view code);

} // namespace ucxkit::audit
