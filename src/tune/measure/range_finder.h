#pragma once

#include "tune/cores.h"

namespace ucxkit::tune {

/// Tells by timing whether two cores share a cache, since a virtual machine's /sys does not know.
/// One core leaves data in its last cache, and each of the two reads it.
class RangeFinder {
public:
    /// `home` is the first core of every pair.
    explicit RangeFinder(int home);

    /// Takes a few milliseconds at most.
    Distance distance_to(int core);

private:
    /// Two cache lines, since a core may fetch them together.
    struct alignas(128) Link {
        volatile size_t next;
    };

    /// For each link, which the home core has just written.
    double nanoseconds_to_read_on(int core);

    int home_;
    /// Shuffled, so that no prefetcher can follow the chain.
    std::vector<size_t> order_;
    std::vector<Link> chain_;
    /// Writing it pushes the chain out of the caches that a core has to itself.
    std::vector<char> ballast_;
};

} // namespace ucxkit::tune
