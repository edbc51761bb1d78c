#include "elf/code.h"

#include <endian.h>

namespace ucxkit::audit {

bool needs_arm_lse(std::string_view code)
{
    uint32_t previous = 0;
    for (size_t at = 0; at < code.size(); at += sizeof previous) {
        const uint32_t instruction = le32toh(record_at<uint32_t>(code, at));
        const bool reads_and_modifies = (instruction & 0x3f200c00U) == 0x38200000U;
        const bool compares_and_swaps = (instruction & 0x3fa07c00U) == 0x08a07c00U;
        // The compiler's helpers for a portable build start with "cbz w16", which skips the new instruction.
        const bool is_guarded = (previous & 0xff00001fU) == 0x34000010U;
        if ((reads_and_modifies || compares_and_swaps) && !is_guarded) {
            return true;
        }
        previous = instruction;
    }
    return false;
}

} // namespace ucxkit::audit
