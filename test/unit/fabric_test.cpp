// The pairs of doctor --peers, and the verdict on made-up results. test/doctor/peers.bats has real ones.
#include "doctor/cluster/fabric.h"
#include "doctor/peers/launch.h"

#include <gtest/gtest.h>
#include <random>

using namespace ucxkit;
using namespace ucxkit::audit;

namespace {

using Spoil = std::function<void(int, int, PeerReport &)>;

/// Each pair has RDMA at 10,000 MB/s, unless `spoil` changes that.
std::vector<FabricFault> faults_of(int size, const Spoil &spoil, int per_node = 1)
{
    std::vector<Reporter> reporters;
    for (int rank = 0; rank < size; rank++) {
        Links links{std::nullopt, "launch", size, std::vector<PeerReport>(), std::to_string(rank / per_node)};
        for (const std::optional<int> &partner : partners_of(rank, size)) {
            if (partner) {
                PeerReport report{*partner,    "n",          *partner / per_node == rank / per_node,
                                  {"rc_mlx5"}, {"mlx5_0:1"}, 1,
                                  10000,       std::nullopt};
                spoil(std::min(rank, *partner), std::max(rank, *partner), report);
                links.peers->push_back(report);
            }
        }
        reporters.push_back({"n" + std::to_string(rank), rank, links});
    }
    return judge_fabric(reporters).faults;
}

void expect_only(const std::vector<FabricFault> &faults, const std::set<size_t> &ranks,
                 const std::string &words)
{
    ASSERT_EQ(faults.size(), 1U);
    EXPECT_EQ(faults.front().reporters, ranks);
    EXPECT_PRED2(contains, faults.front().finding.message, words);
}

} // namespace

TEST(Partners, EachRoundIsMutualAndEachRankHasTwoDifferentOnes)
{
    for (int size = 3; size < 70; size++) {
        for (int rank = 0; rank < size; rank++) {
            const auto partners = partners_of(rank, size);
            std::set<int> met{rank};
            for (size_t round = 0; round < partners.size(); round++) {
                if (partners[round]) {
                    EXPECT_EQ(partners_of(*partners[round], size).at(round), rank);
                    EXPECT_TRUE(met.insert(*partners[round]).second);
                }
            }
            EXPECT_GE(met.size(), 3U);
        }
    }
    EXPECT_EQ(partners_of(0, 10000).size(), 15U);
}

TEST(Fabric, OneBadNodeIsToldFromItsPartners)
{
    std::mt19937 random(1);
    for (int round = 0; round < 50; round++) {
        const int nodes = 3 + static_cast<int>(random() % (round < 25 ? 4 : 100));
        const int per_node = 1 + static_cast<int>(random() % 4);
        const int bad = static_cast<int>(random() % nodes);
        const auto for_bad = [&](const std::function<void(PeerReport &)> &spoil) {
            const auto spoil_its_pairs = [&](int a, int b, PeerReport &report) {
                if ((a / per_node == bad) != (b / per_node == bad)) {
                    spoil(report);
                }
            };
            return faults_of(nodes * per_node, spoil_its_pairs, per_node);
        };
        std::set<size_t> ranks;
        for (int rank = 0; rank < per_node; rank++) {
            ranks.insert(bad * per_node + rank);
        }
        SCOPED_TRACE(std::to_string(bad) + " of " + std::to_string(nodes) + " with " +
                     std::to_string(per_node));
        EXPECT_TRUE(for_bad([](PeerReport &report) { report.bandwidth_mb_s = 6000; }).empty());
        EXPECT_TRUE(for_bad([](PeerReport &report) {
                        report.bandwidth_mb_s = 2500;
                        report.shared_core = true;
                    }).empty());
        expect_only(for_bad([](PeerReport &report) { report.reason = "hangs"; }), ranks,
                    "reaches none of its partners: nothing arrives over rc_mlx5");
        expect_only(for_bad([](PeerReport &report) { report.bandwidth_mb_s = 2500; }), ranks, "is slow");
        expect_only(for_bad([](PeerReport &report) { report.transports = {"tcp"}; }), ranks, "only over tcp");
    }
}

TEST(Fabric, ASplitNamesTheSmallerSideAndOneBadPairBothItsEnds)
{
    const auto split = [](int a, int b, PeerReport &report) {
        report.reason = (a >= 37 && a < 41) != (b >= 37 && b < 41) ? std::optional("hangs") : std::nullopt;
    };
    expect_only(faults_of(100, split), {37, 38, 39, 40}, "cut off from the other nodes");
    const auto halves = [](int a, int b, PeerReport &report) {
        report.reason = a / 2 != b / 2 ? std::optional("hangs") : std::nullopt;
    };
    expect_only(faults_of(4, halves, 2), {0, 1, 2, 3}, "reaches none of its partners");
    const auto one_pair = [](int a, int b, PeerReport &report) {
        report.transports = {a == 2 && b == 6 ? "tcp" : "dc_mlx5"};
    };
    expect_only(faults_of(8, one_pair), {2, 6}, "talk to each other over tcp, while other pairs use dc_mlx5");
    const auto many_pairs = [](int a, int b, PeerReport &report) {
        report.reason = (a ^ b) == 4 ? std::optional("hangs") : std::nullopt;
    };
    const std::vector<FabricFault> faults = faults_of(128, many_pairs);
    ASSERT_EQ(faults.size(), 21U);
    EXPECT_PRED2(contains, faults.back().finding.message,
                 "are in 44 more pairs that do not reach each other");
}
