#pragma once

#include <string>
#include <string_view>
#include <vector>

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

} // namespace ucxkit::audit
