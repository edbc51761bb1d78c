#include "tune/knobs.h"

#include <fmt/format.h>

namespace ucxkit::tune {

std::vector<Knob> all_knobs()
{
    Knob rendezvous;
    rendezvous.name = "UCX_RNDV_THRESH";
    rendezvous.depends_on_distance = true;
    rendezvous.share_of_time = 0.7;
    rendezvous.cost = [](size_t size) {
        return fmt::format("A message below {} that arrives before its receive is buffered whole: "
                           "64 of them take up to {}.",
                           size_text(size), size_text(64 * size));
    };

    Knob zero_copy;
    zero_copy.name = "UCX_ZCOPY_THRESH";
    zero_copy.share_of_time = 0.8;
    zero_copy.cost = [](size_t size) {
        return fmt::format("It takes no more memory. A put or get below {} may have to wait until the other "
                           "process calls UCX.",
                           size_text(size));
    };
    return {rendezvous, zero_copy};
}

} // namespace ucxkit::tune
