#pragma once

#include "tune/model.h"

namespace ucxkit::tune {

/// What UCX's tables of protocols say, which it logs from 1.16 on.
struct Protocols {
    /// Each row, with the title of its table. Settings with equal rows act alike.
    std::set<std::string> rows;
    /// Those that name a device other than shared memory, with its name.
    std::map<std::string, std::string> devices;
    /// A smaller message may be sent eagerly, and is then buffered whole if it arrives early.
    size_t eager_limit = 0;
};

Protocols protocols_in(const std::string &log);

/// Why a setting that turns the first into the second is unsafe, as in "moves traffic to tcp/lo"; or "".
std::string objection_to(const Protocols &before, const Protocols &after);

} // namespace ucxkit::tune
