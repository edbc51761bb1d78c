#pragma once

#include "probe/library.h"
#include "probe/pair.h"

#include <chrono>
#include <optional>

/// Each question is put to UCX in a child process, which loads `libraries` as load() does.
namespace ucxkit::probe {

/// What a UCX says of itself.
struct Library {
    std::string path;
    /// Such as 1.22.0. Empty if it does not load.
    std::string version;
    /// Whether it can use memory other than the host's on this node.
    bool has_gpu = false;
    /// As the sections of ucx.conf name this processor. Empty before 1.17, which has no sections.
    std::string cpu_vendor;
    std::string cpu_model;
    /// Why it does not load or start; nothing if it does.
    std::optional<std::string> failure = {};
};

Library examine(const Strings &libraries, std::chrono::seconds limit);

/// Sets the variables, also those that UCX reads only while it is loaded.
void apply_after_loading(const Variables &variables);

/// For the two processes of a Pair, once UCX is loaded. They connect over the transports in force, make UCX
/// log its tables of protocols for tags, put and get, and then send the parent a packet.
void log_protocols(const Pair::Member &member, const Variables &variables);

} // namespace ucxkit::probe
