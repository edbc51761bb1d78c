#include "tune/candidates.h"

namespace ucxkit::tune {

std::vector<Knob> all_knobs()
{
    Knob cma;
    cma.name = "UCX_CMA_BW";
    // The last is UCX's default, which can undo an entry that no longer suits the machine.
    cma.values = {"2000MBps", "4000MBps", "11145MBps"};
    cma.use = Knob::Use::for_new_ucx;
    cma.governs_network = false;
    cma.warning = "Do not use it with UCX 1.18, which would buffer early messages of hundreds of MiB.";

    Knob non_temporal;
    non_temporal.name = "UCX_NT_BUFFER_TRANSFER_MIN";
    non_temporal.values = {"0"};
    non_temporal.use = Knob::Use::for_far_cores;
    non_temporal.since = "1.18";
    non_temporal.picks_protocols = false;

    Knob rendezvous;
    rendezvous.name = "UCX_RNDV_THRESH";
    rendezvous.values = {"32K", "256K", "2M", "16M"};
    rendezvous.use = Knob::Use::for_old_ucx;

    Knob zero_copy;
    zero_copy.name = "UCX_ZCOPY_THRESH";
    zero_copy.values = {"16K", "256K", "16M"};
    zero_copy.warning = "A smaller put or get may wait until the other process calls UCX, which can hang a "
                        "program that relies on one-sided progress.";
    return {cma, non_temporal, rendezvous, zero_copy};
}

} // namespace ucxkit::tune
