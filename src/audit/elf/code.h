#pragma once

#include "elf/binary.h"

/// What the machine code shows.
namespace ucxkit::audit {

/// One of the x86-64 levels 1 to 4, and an instruction that needs it.
struct X86Level {
    int level = 1;
    std::string instruction;
    /// Which piece of code holds it.
    size_t piece = 0;
};

/// False in a build without Zydis, which conda-forge does not have.
bool can_decode_x86();
X86Level x86_level_of(const std::vector<std::string_view> &pieces);

/// Whether aarch64 code uses the atomics of Armv8.1 without asking the CPU first.
/// UCX counts with atomics, so any build for 8.1 or later does.
bool needs_arm_lse(std::string_view code);

/// The minor version of the headers that `binary` was compiled with, which ucp_init passes on to
/// ucp_init_version. Nothing unless it is x86-64 code that makes that call with constants.
std::optional<int> api_minor_of(const Binary &binary);

} // namespace ucxkit::audit
