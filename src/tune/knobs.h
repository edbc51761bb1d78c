#pragma once

#include "tune/model.h"

namespace ucxkit::tune {

/// A setting of UCX that is searched. Its value is a size.
/// It must be harmless to a peer that lacks it, and to every UCX from 1.12 on: others read ucx.conf too.
struct Knob {
    enum class Kind {
        /// Sizes below the value take one protocol, and the others another.
        threshold,
        /// One that is known to gain between near cores where it loses between far ones.
        threshold_by_distance,
    };

    const char *name = nullptr;
    Kind kind = Kind::threshold;
    /// The powers of two that are tried.
    size_t least = 1024;
    size_t most = largest_size;
    /// What some pattern must gain, as the geometric mean of its sizes, to be worth the setting.
    double least_gain = 1.05;
    /// Of the seconds that are left when its turn comes.
    double share_of_time = 1;
    /// What it costs other than time.
    std::string (*cost)(size_t size) = nullptr;
};

/// In the order of their search.
const std::vector<Knob> &all_knobs();

} // namespace ucxkit::tune
