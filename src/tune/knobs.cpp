#include "tune/knobs.h"

#include <fmt/format.h>

namespace ucxkit::tune {
namespace {

Knob rendezvous_threshold()
{
    Knob knob;
    knob.name = "UCX_RNDV_THRESH";
    knob.kind = Knob::Kind::threshold_by_distance;
    knob.share_of_time = 0.7;
    knob.cost = [](size_t size) {
        return fmt::format("A message below {} that arrives before its receive is buffered whole: "
                           "64 of them take up to {}.",
                           size_text(size), size_text(64 * size));
    };
    return knob;
}

Knob zero_copy_threshold()
{
    Knob knob;
    knob.name = "UCX_ZCOPY_THRESH";
    knob.share_of_time = 0.8;
    knob.cost = [](size_t size) {
        return fmt::format("It takes no more memory. A put or get below {} may have to wait until the other "
                           "process calls UCX.",
                           size_text(size));
    };
    return knob;
}

} // namespace

const std::vector<Knob> &all_knobs()
{
    static const std::vector<Knob> knobs = {rendezvous_threshold(), zero_copy_threshold()};
    return knobs;
}

} // namespace ucxkit::tune
