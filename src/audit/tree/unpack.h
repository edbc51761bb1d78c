#pragma once

#include "tree/package.h"

#include <cstdint>

namespace ucxkit::audit {

/// What is left to spend, over all the archives of one tree.
struct UnpackBudget {
    int64_t bytes = 8LL << 30U;
    int64_t entries = 200000;
    /// A .deb or a .conda holds one more archive.
    int depth = 2;
};

/// Unpacks a package's files into `directory`, and nowhere else.
Package unpack(const std::string &archive, const std::string &directory, UnpackBudget &budget);

} // namespace ucxkit::audit
