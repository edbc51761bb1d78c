#pragma once

#include "model.h"

namespace ucxkit::tune {

/// What the UCX that would be loaded says of itself.
struct Library {
    std::string path;
    /// Such as 1.22.0.
    std::string version;
    /// Whether it can use memory other than the host's on this node.
    bool has_gpu = false;
    /// As the sections of ucx.conf name this processor. Empty before 1.17, which has no sections.
    std::string cpu_vendor;
    std::string cpu_model;
};

/// Asks in a child process. Throws if there is no UCX that can be tuned.
Library examine_library();

/// Loads UCX into this process, or ends it.
void load_ucx();

} // namespace ucxkit::tune
