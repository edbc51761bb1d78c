#pragma once

#include <array>
#include <vector>

namespace ucxkit::tune {

using Cores = std::array<int, 2>;

/// Of those that this process may use: the first with the next, which is likely to be near it, and with
/// the last, if that is another. Each is of another physical core if it can. Throws if it has only one.
std::vector<Cores> choose_pairs();
/// Pins the calling thread.
void pin_to(int core);
/// Spins on both for a moment, and tells whether nothing else wanted them.
bool are_free(const Cores &cores);

} // namespace ucxkit::tune
