#pragma once

#include <array>

namespace tune {

using Cores = std::array<int, 2>;

/// The first two that this process may use, of different physical cores if it can. Throws if it has only one.
Cores choose_cores();
/// Pins the calling thread.
void pin_to(int core);
/// Spins on both for a moment, and tells whether nothing else wanted them.
bool are_free(const Cores &cores);

} // namespace tune
