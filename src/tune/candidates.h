#pragma once

#include "common/text.h"

namespace ucxkit::tune {

/// A variable of UCX, and the values to try. Each must be harmless to a peer that lacks it, and to every
/// UCX from 1.12 on: others read ucx.conf too.
struct Knob {
    /// When it is tried without --try. `for_old_ucx` is where UCX's model cannot be corrected safely.
    enum class Use { for_new_ucx, for_far_cores, for_old_ucx, on_request };

    std::string name;
    Strings values;
    Use use = Use::on_request;
    /// The first UCX that has it.
    std::string since = "1.12";
    /// Whether it acts by changing the tables of protocols.
    bool picks_protocols = true;
    bool governs_network = true;
    /// What it costs other than time and the buffers of early messages.
    std::string warning;
};

/// In the order in which they are tried.
std::vector<Knob> all_knobs();

} // namespace ucxkit::tune
