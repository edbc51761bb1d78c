#include "elf/code.h"

#include <endian.h>

namespace ucxkit::audit {
namespace {

bool is_lse(uint32_t instruction)
{
    const bool reads_and_modifies = (instruction & 0x3f200c00U) == 0x38200000U;
    const bool compares_and_swaps = (instruction & 0x3fa07c00U) == 0x08a07c00U;
    return reads_and_modifies || compares_and_swaps;
}

/// The compiler's helpers for a portable build start with "cbz w16", which skips the new instruction.
bool is_guard(uint32_t instruction)
{
    return (instruction & 0xff00001fU) == 0x34000010U;
}

} // namespace

bool needs_arm_lse(std::string_view code)
{
    uint32_t previous = 0;
    for (size_t at = 0; at < code.size(); at += sizeof previous) {
        const uint32_t instruction = le32toh(record_at<uint32_t>(code, at));
        if (is_lse(instruction) && !is_guard(previous)) {
            return true;
        }
        previous = instruction;
    }
    return false;
}

} // namespace ucxkit::audit
