// How ucx-tune tells near cores from far ones, in caches that behave as real ones were seen to.
#include "tune/cores.h"

#include <gtest/gtest.h>

using namespace ucxkit;
using namespace ucxkit::tune;

namespace {

/// The nanoseconds of readings in a row on one core. The last repeats.
using Row = std::vector<double>;

/// A reading abroad starts the row at home again, and not the reverse.
Distance distance_with(const Row &at_home, const Row &abroad)
{
    size_t done_at_home = 0;
    size_t done_abroad = 0;
    const auto next = [](const Row &row, size_t &done) { return row[std::min(done++, row.size() - 1)]; };
    return distance_by([&] { return next(at_home, done_at_home); },
                       [&] {
                           done_at_home = 0;
                           return next(abroad, done_abroad);
                       });
}

} // namespace

TEST(Distance, ASteadyCache)
{
    EXPECT_EQ(distance_with({15}, {20}), Distance::near);
    EXPECT_EQ(distance_with({15}, {105}), Distance::far);
}

TEST(Distance, ACacheThatIsSlowForEveryCore)
{
    EXPECT_EQ(distance_with({90}, {105}), Distance::near);
    EXPECT_EQ(distance_with({90}, {400}), Distance::far);
}

TEST(Distance, ACacheThatKeepsALineOnlyAfterSeveralUses)
{
    EXPECT_EQ(distance_with({161, 112, 79, 57}, {156, 91, 25}), Distance::near);
    EXPECT_EQ(distance_with({161, 112, 79, 57}, {185, 178}), Distance::far);
}

TEST(Distance, APrivateCacheThatHoldsOnToTheLines)
{
    EXPECT_EQ(distance_with({20, 7}, {93, 24}), Distance::near);
    EXPECT_EQ(distance_with({8, 6}, {166, 154}), Distance::far);
}
