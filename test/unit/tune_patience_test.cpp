// When ucx-tune gives up on cores that something else wants.
#include "tune/patience.h"

#include <gtest/gtest.h>

using namespace ucxkit;
using namespace ucxkit::tune;

namespace {

/// Looks at the cores 32 times a second while they are taken. Returns whether it waited to the end.
bool outlasts(Patience &patience, int from_second, int seconds)
{
    for (int look = 0; look < 32 * seconds; look++) {
        if (!patience.note_taken(from_second + look / 32.0)) {
            return false;
        }
    }
    patience.note_free();
    return true;
}

/// Whether it gets through 300 rounds, if a load of a second spoils so many of each ten.
bool finishes_with(int spoiled_of_ten)
{
    Patience patience;
    for (int round = 0; round < 300; round++) {
        patience.note_round();
        if (round % 10 < spoiled_of_ten && !outlasts(patience, 2 * round, 1)) {
            return false;
        }
    }
    return true;
}

} // namespace

TEST(Patience, ItWaitsForEachLoadThatPassesAndNotForOneThatStays)
{
    Patience patience;
    EXPECT_TRUE(outlasts(patience, 0, 4));
    EXPECT_TRUE(outlasts(patience, 5, 4));
    EXPECT_FALSE(outlasts(patience, 10, 6));
}

TEST(Patience, ItGivesUpIfMostRoundsAreSpoiled)
{
    EXPECT_TRUE(finishes_with(4));
    EXPECT_FALSE(finishes_with(7));
}
