#pragma once

#include "loader/settings.h"

namespace ucxkit::audit {

/// This process's place among those that a launcher has started.
struct Launch {
    int rank = 0;
    int size = 0;
    /// No other launch that runs at the same time has it. Empty if the launcher gives none.
    std::string name;
};

/// Throws InputError if no launcher has started the process.
Launch launch_in(const Environment &environment);

/// The partner of a rank in each round; nothing in a round that it sits out.
/// Ranks differ from their partners in one bit, so any block of ranks is joined in itself and to the others.
/// A last round pairs each odd rank with the next, so that each rank of three or more has two partners.
std::vector<std::optional<int>> partners_of(int rank, int size);

} // namespace ucxkit::audit
