#pragma once

#include "probe/peer.h"

#include <chrono>

namespace ucxkit::probe {

/// One kind of endpoint.
struct Route {
    Place place = Place::node;
    bool handles_peer_errors = false;
};

/// How UCX is to be started.
struct Plan {
    /// For load().
    Strings libraries;
    /// They override the user's settings.
    Variables variables;
    /// For Context.
    std::string prefix;
    /// host, or one of Trial::gpu_memories.
    std::string memory = "host";
    std::vector<Route> routes;
    /// Values of UCX_MODULES that each take one module. If UCX breaks as it starts, the first that repeats
    /// that is blamed.
    Strings modules;
    /// For each step of the start. A message gets a quarter of it.
    std::chrono::seconds limit{20};
};

struct Failure {
    /// As in "crashes (Aborted) while creating a worker".
    std::string what;
    /// From UCX's log. It may be empty.
    std::string reason;
    /// UCX returned an error, and did not crash, exit or hang.
    bool is_orderly = false;
};

inline std::string describe(const Failure &failure)
{
    return failure.what + (failure.reason.empty() ? "" : ": " + failure.reason);
}

/// Whether the user's value of this variable is ignored.
bool is_overridden(const std::string &name);

} // namespace ucxkit::probe
