#include "elf/arm_level.h"

#include <cstdint>
#include <cstring>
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
    for (uint32_t word = 0; code.size() >= sizeof word; code.remove_prefix(sizeof word)) {
        memcpy(&word, code.data(), sizeof word);
        if (is_lse(le32toh(word)) && !is_guard(previous)) {
            return true;
        }
        previous = le32toh(word);
    }
    return false;
}

} // namespace ucxkit::audit
