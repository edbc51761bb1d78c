// Which cores ucx-tune pairs, on made-up machines.
#include "common/private_directory.h"
#include "tune/topology.h"

#include <gtest/gtest.h>
#include <numeric>

using namespace ucxkit;
using namespace ucxkit::tune;

namespace {

using Pairs = std::map<Distance, Cores>;

/// Each count is that of the logical cores which share the part. Without an L3 cache, its count is 0.
struct Layout {
    int threads;
    int cache;
    int numa_node;
    int socket;
};

Pairs pairs_on(const Layout &layout, const std::vector<int> &cores)
{
    const PrivateDirectory sysfs;
    for (const int core : cores) {
        const auto write = [&](const std::string &name, const std::string &text) {
            sysfs.write("cpu" + std::to_string(core) + "/" + name, text + "\n");
        };
        const auto group_of = [&](int count) {
            return std::to_string(core / count * count) + "-" +
                   std::to_string((core / count + 1) * count - 1);
        };
        write("topology/thread_siblings_list", group_of(layout.threads));
        write("topology/physical_package_id", std::to_string(core / layout.socket));
        write("node" + std::to_string(core / layout.numa_node) + "/cpulist", group_of(layout.numa_node));
        write("cache/index2/shared_cpu_list", group_of(layout.threads));
        if (layout.cache != 0) {
            write("cache/index3/shared_cpu_list", group_of(layout.cache));
        }
    }
    return pairs_among(cores, sysfs.path());
}

Pairs pairs_on(const Layout &layout, int count)
{
    std::vector<int> cores(count);
    std::iota(cores.begin(), cores.end(), 0);
    return pairs_on(layout, cores);
}

constexpr Layout epyc{2, 4, 8, 16};

} // namespace

TEST(Topology, TwoSocketsWithSeveralDiesHaveEachDistance)
{
    EXPECT_EQ(pairs_on(epyc, 32), (Pairs{{Distance::near, {0, 2}},
                                         {Distance::cache, {0, 4}},
                                         {Distance::numa, {0, 8}},
                                         {Distance::socket, {0, 16}}}));
}

TEST(Topology, OnlyTheDistancesThatANodeHasAreMeasured)
{
    EXPECT_EQ(pairs_on({1, 4, 4, 4}, 8), (Pairs{{Distance::near, {0, 1}}, {Distance::socket, {0, 4}}}));
    EXPECT_EQ(pairs_on({1, 2, 8, 8}, 8), (Pairs{{Distance::near, {0, 1}}, {Distance::cache, {0, 2}}}));
    EXPECT_EQ(pairs_on({1, 0, 4, 4}, 4), (Pairs{{Distance::near, {0, 1}}}));
}

TEST(Topology, OnlyTheAllowedCoresCountAndTheFirstNeedNotBeInAPair)
{
    EXPECT_EQ(pairs_on(epyc, {3, 16, 17, 18}),
              (Pairs{{Distance::near, {16, 18}}, {Distance::socket, {3, 16}}}));
    EXPECT_EQ(pairs_on(epyc, {4, 5}), (Pairs{{Distance::near, {4, 5}}}));
    EXPECT_EQ(pairs_on(epyc, 1), Pairs());
}

TEST(Topology, WithoutSysfsAllCoresAreNear)
{
    EXPECT_EQ(pairs_among({1, 2, 3}, "/nowhere"), (Pairs{{Distance::near, {1, 2}}}));
}
