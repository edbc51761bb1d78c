#pragma once

#include "tune/model.h"

namespace ucxkit::tune {

/// A threshold of UCX that is searched: sizes below it take one protocol, and the others another.
/// It must be harmless to a peer that lacks it, and to every UCX from 1.12 on: others read ucx.conf too.
struct Knob {
    const char *name = nullptr;
    /// Whether it is known to gain between cores that share a cache where it loses between far ones.
    bool depends_on_distance = false;
    /// Of the seconds that are left when its turn comes.
    double share_of_time = 1;
    /// What it costs other than time.
    std::string (*cost)(size_t size) = nullptr;
};

/// In the order of their search.
std::vector<Knob> all_knobs();

} // namespace ucxkit::tune
