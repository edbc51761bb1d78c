#pragma once

#include "common/text.h"

#include <cstdint>

namespace ucxkit::audit {

/// What glibc makes of a CPU. The names are those of subdirectories, best first.
struct Hardware {
    /// Below glibc-hwcaps.
    Strings levels;
    /// The value of $PLATFORM.
    std::string platform;
    Strings capabilities;
};

/// This machine's CPU if it is of that architecture; otherwise the least that the architecture has.
Hardware hardware_of(const std::string &arch);

/// The subdirectories that glibc searches up to 2.36, each ending in '/', best first.
Strings legacy_subdirectories(const Hardware &hardware);

} // namespace ucxkit::audit
