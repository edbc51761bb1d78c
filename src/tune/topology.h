#pragma once

#include "tune/model.h"

namespace ucxkit::tune {

using Cores = std::array<int, 2>;

/// Those that this process may use.
std::vector<int> allowed_cores();

/// One pair of the cores for each distance that they have, by a directory such as /sys/devices/system/cpu.
/// Two threads of one physical core are a pair only if there is no other.
std::map<Distance, Cores> pairs_among(const std::vector<int> &cores,
                                      const std::string &directory = "/sys/devices/system/cpu");

/// Whether this is a virtual machine. Its host can move the cores at any time, and sysfs does not know.
bool can_cores_move();

} // namespace ucxkit::tune
