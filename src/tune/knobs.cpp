#include "knobs.h"

#include <fmt/format.h>

namespace ucxkit::tune {
namespace {

constexpr size_t kib = 1024;

std::string rendezvous_cost(size_t size)
{
    return fmt::format("A message below {} that arrives before its receive is buffered whole: "
                       "64 of them take up to {}.",
                       size_text(size), size_text(64 * size));
}

std::string zero_copy_cost(size_t size)
{
    return fmt::format("It takes no more memory. A put or get below {} may have to wait until the other "
                       "process calls UCX.",
                       size_text(size));
}

} // namespace

std::string spell_size(size_t size)
{
    return size < kib * kib ? fmt::format("{}K", size / kib) : fmt::format("{}M", size / kib / kib);
}

const std::vector<Knob> &all_knobs()
{
    static const std::vector<Knob> knobs = {
        {"UCX_RNDV_THRESH", Knob::Kind::threshold_by_distance, kib, largest_size, 1.05, 0.7, rendezvous_cost},
        {"UCX_ZCOPY_THRESH", Knob::Kind::threshold, kib, largest_size, 1.05, 0.8, zero_copy_cost},
    };
    return knobs;
}

} // namespace ucxkit::tune
