#pragma once

#include "common/text.h"
#include "ranges.h"

#include <array>
#include <cstdint>

namespace ucxkit::audit {

struct Architecture {
    std::string_view name;
    /// glibc's loader, for a library, which names none.
    std::string_view interpreter;
    /// What marks its entries in ld.so.cache, or 0 if that is not known.
    uint32_t cache_flags = 0;
};

inline Architecture architecture_named(std::string_view name)
{
    constexpr std::array all = {
        Architecture{"x86_64", "/lib64/ld-linux-x86-64.so.2", 0x0303},
        Architecture{"aarch64", "/lib/ld-linux-aarch64.so.1", 0x0a03},
        Architecture{"ppc64le", "/lib64/ld64.so.2", 0x0503},
        Architecture{"riscv64", "/lib/ld-linux-riscv64-lp64d.so.1", 0x1003},
    };
    const auto *found = find_first(all, [&](const Architecture &each) { return each.name == name; });
    return found == nullptr ? Architecture() : *found;
}

/// The GNU triplet of an architecture, as in /usr/lib/x86_64-linux-gnu.
inline std::string triplet_of(const std::string &arch)
{
    return replace_all(arch, "ppc", "powerpc") + "-linux-gnu";
}

} // namespace ucxkit::audit
