#pragma once

#include "library.h"

namespace tune {

/// The one UCX_MM_SEG_SIZE that is tried. With 64 KiB, UCX does not work.
constexpr size_t largest_segment = 32UL << 10U;

/// A setting of UCX that is searched. Its value is a size.
struct Knob {
    enum class Kind {
        /// It has one value to try, and no survey.
        amount,
        /// Sizes below the value take one protocol, and the others another.
        threshold,
        /// One that is known to gain between near cores where it loses between far ones.
        threshold_by_distance,
    };

    const char *name;
    Kind kind;
    /// The powers of two that are tried.
    size_t least;
    size_t most;
    /// What some pattern must gain, as the geometric mean of its sizes, to be worth the setting.
    double least_gain;
    /// Of the seconds that are left when its turn comes.
    double share_of_time;
    /// The value as it is written for this UCX.
    std::string (*spell)(size_t size, const Library &library);
    /// What it would govern beyond the shared memory that is measured; or "".
    std::string (*also_governs)(const Library &library);
    /// What it costs other than time.
    std::string (*cost)(size_t size);
};

/// In the order of their search. The last is an amount.
const std::vector<Knob> &all_knobs();

} // namespace tune
