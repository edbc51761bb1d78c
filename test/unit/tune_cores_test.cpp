// How ucx-tune tells near cores from far ones, in caches that behave as real ones were seen to.
#include "tune/measure/cores.h"

#include <gtest/gtest.h>

using namespace ucxkit;
using namespace ucxkit::tune;

namespace {

/// The nanoseconds of readings in a row on one core. The last repeats.
using Row = std::vector<double>;

/// A reading abroad starts the row at home again, and not the reverse.
bool is_near_with(const Row &at_home, const Row &abroad)
{
    size_t done_at_home = 0;
    size_t done_abroad = 0;
    const auto next = [](const Row &row, size_t &done) { return row[std::min(done++, row.size() - 1)]; };
    return are_near([&] { return next(at_home, done_at_home); },
                    [&] {
                        done_at_home = 0;
                        return next(abroad, done_abroad);
                    });
}

} // namespace

TEST(Distance, ASteadyCache)
{
    EXPECT_TRUE(is_near_with({15}, {20}));
    EXPECT_FALSE(is_near_with({15}, {105}));
}

TEST(Distance, ACacheThatIsSlowForEveryCore)
{
    EXPECT_TRUE(is_near_with({90}, {105}));
    EXPECT_FALSE(is_near_with({90}, {400}));
}

TEST(Distance, ACacheThatKeepsALineOnlyAfterSeveralUses)
{
    EXPECT_TRUE(is_near_with({161, 112, 79, 57}, {156, 91, 25}));
    EXPECT_FALSE(is_near_with({161, 112, 79, 57}, {185, 178}));
}

TEST(Distance, APrivateCacheThatHoldsOnToTheLines)
{
    EXPECT_TRUE(is_near_with({20, 7}, {93, 24}));
    EXPECT_FALSE(is_near_with({8, 6}, {166, 154}));
}
