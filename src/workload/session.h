#pragma once

#include "probe/peer.h"

#include <ucp/api/ucp.h>

namespace ucxkit::workload {

using probe::Peer;

constexpr size_t max_message = 4UL << 20U;

/// Runs the operations of MPI and NIXL at every size. `weight` is their count at the smallest.
/// With two processes, each has one of the peers, gives null for the other, and runs the same steps.
void run_session(Peer *sender, Peer *receiver, size_t weight);

} // namespace ucxkit::workload
