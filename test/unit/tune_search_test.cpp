// What ucx-tune decides, on made-up timings and tables of protocols.
#include "tune/protocols.h"
#include "tune/search.h"

#include <cmath>
#include <gtest/gtest.h>
#include <random>

using namespace ucxkit;
using namespace ucxkit::tune;

namespace {

std::string table_with(const std::string &eager_end, const std::string &device = "cma/memory")
{
    return "[1.2] [n:1:0]  | cfg#0 | tagged message by ucp_tag_send* from host memory |\n"
           "[1.2] [n:1:0]  +---+---+\n"
           "[1.2] [n:1:0]  |     0 | eager short | sysv/memory |\n"
           "[1.2] [n:1:0]  | 1.." +
           eager_end + " | eager copy-in copy-out | sysv/memory |\n" +
           "[1.2] [n:1:0]  | 1G..inf | (?) rendezvous zero-copy read from remote | " + device + " |\n";
}

/// A round takes a second. UCX_CMA_BW below the default changes the tables, and the speed by `gain`.
struct MadeUpNode : Meter {
    explicit MadeUpNode(std::function<double(const Cell &)> speeds, double seconds = 110)
        : Meter(seconds), gain(std::move(speeds))
    {
        library.version = "1.17.0";
        distances = in_reach;
    }

    static bool avoids_cma(const Settings &settings)
    {
        return settings.count("UCX_CMA_BW") != 0 && settings.at("UCX_CMA_BW") != "11145MBps";
    }

    std::string log_with(const Settings &settings) override
    {
        return table_with(avoids_cma(settings)                      ? "524287"
                          : settings.count("UCX_ZCOPY_THRESH") != 0 ? "4000"
                                                                    : "5000");
    }

    std::vector<Times> measure(const std::vector<Settings> &candidates) override
    {
        if (seconds_left() <= 0) {
            return {};
        }
        before_round(++rounds);
        std::vector<Times> times(candidates.size());
        // All share the drift of the machine, and each process has its own luck.
        const double drift = std::exp(normal(random));
        for (size_t i = 0; i < times.size(); i++) {
            tried += describe(candidates[i]) + " ";
            const double luck = drift * std::exp(noise * normal(random));
            for (const Distance distance : in_reach) {
                for (const Pattern pattern : node_patterns) {
                    for (size_t size = smallest_size; size <= largest_size; size *= 2) {
                        const Cell cell{pattern, size, distance};
                        times[i][cell] = luck * std::exp(2 * noise * normal(random)) /
                                         (avoids_cma(candidates[i]) ? gain(cell) : 1);
                    }
                }
            }
        }
        return times;
    }

    double seconds_spent() const override { return rounds; }
    void announce(const std::string & /*step*/) const override {}

    std::function<double(const Cell &)> gain;
    std::function<void(int)> before_round = [](int) {};
    Distances in_reach = {Distance::near, Distance::socket};
    double noise = 0.01;
    int rounds = 0;
    std::string tried;
    std::mt19937 random{1};
    std::normal_distribution<double> normal;
};

double large_messages_gain(const Cell &cell)
{
    return cell.size >= 8192 && cell.pattern < Pattern::put ? 1.7 : 1;
}

/// As that, but for the largest messages of a stream between near cores.
MadeUpNode node_with_loss(double speed)
{
    return MadeUpNode([=](const Cell &cell) {
        const bool loses =
            cell.pattern == Pattern::stream && cell.size >= 4UL << 20U && cell.distance == Distance::near;
        return loses ? speed : large_messages_gain(cell);
    });
}

bool says(const Outcome &outcome, const std::string &part)
{
    return contains(join(outcome.dropped, "\n"), part);
}

} // namespace

TEST(Decision, TheIntervalHoldsTheTruthNineteenTimesInTwenty)
{
    std::mt19937 random(1);
    std::normal_distribution<double> normal(std::log(1.5), 0.1);
    for (const size_t rounds : {3, 5, 7, 20}) {
        int hits = 0;
        for (int i = 0; i < 2000; i++) {
            std::vector<double> logarithms(rounds);
            std::generate(logarithms.begin(), logarithms.end(), [&] { return normal(random); });
            const Estimate speed = estimate(logarithms);
            hits += speed.low < 1.5 && 1.5 < speed.high ? 1 : 0;
        }
        EXPECT_NEAR(hits, 1900, 60) << rounds;
    }
}

TEST(Decision, OneDisturbedRoundChangesNothing)
{
    const Estimate speed = estimate({0.2, 0.21, -3, 0.19, 0.2});
    EXPECT_NEAR(speed.typical, std::exp(0.2), 0.01);
    EXPECT_GT(speed.low, 1.15);
}

TEST(Decision, AClearWinIsConfirmedAndNeedsNoSingleNode)
{
    MadeUpNode node(large_messages_gain);
    const Outcome outcome = search(node, {});
    ASSERT_EQ(outcome.proposals.size(), 1U);
    const Proposal &proposal = outcome.proposals[0];
    EXPECT_EQ(outcome.answer, Answer::proposed);
    EXPECT_EQ(proposal.name + "=" + proposal.value + proposal.withheld_because, "UCX_CMA_BW=2000MBps");
    EXPECT_TRUE(contains(proposal.evidence, "overall between sockets"));
    EXPECT_TRUE(contains(proposal.cost, "A message below 512 KiB"));
    EXPECT_EQ(node.rounds, 14);
    // 4000 has the same tables, and the others must be asked for.
    EXPECT_FALSE(contains(node.tried, "4000") || contains(node.tried, "THRESH"));
}

TEST(Decision, PureNoiseIsNoGainAndTakesLittleTime)
{
    int rounds = 0;
    for (unsigned seed = 0; seed < 20; seed++) {
        MadeUpNode node([](const Cell &) { return 1; });
        node.random.seed(seed);
        EXPECT_EQ(search(node, {}).answer, Answer::right);
        rounds += node.rounds;
    }
    EXPECT_LE(rounds, 20 * 6);
}

TEST(Decision, NoiseThatCouldHideAGainIsNotCalledRight)
{
    std::map<Answer, int> answers;
    for (unsigned seed = 0; seed < 20; seed++) {
        MadeUpNode node([](const Cell &) { return 1; });
        node.noise = 0.15;
        node.random.seed(seed);
        answers[search(node, {}).answer]++;
    }
    EXPECT_LE(answers[Answer::proposed], 1);
    EXPECT_GE(answers[Answer::noisy], 12);
}

TEST(Decision, AWinThatTheConfirmingRunDoesNotRepeatIsDropped)
{
    MadeUpNode node(large_messages_gain);
    node.before_round = [&](int round) {
        if (round == 6) {
            node.gain = [](const Cell &) { return 1; };
        }
    };
    EXPECT_EQ(search(node, {}).answer, Answer::right);
}

TEST(Decision, AWinMayCostAnotherSizeAFewPercentWhichIsPrinted)
{
    MadeUpNode node = node_with_loss(0.92);
    const Outcome outcome = search(node, {});
    ASSERT_EQ(outcome.proposals.size(), 1U);
    EXPECT_TRUE(matches(
        "*only 0.9[123] (*) times as fast in stream from 4 MiB to 16 MiB between cores that share an*",
        outcome.proposals[0].cost));
}

TEST(Decision, AWinThatCostsAnotherSizeMuchIsRefused)
{
    MadeUpNode node = node_with_loss(0.6);
    node.distances = {Distance::near};
    const Outcome outcome = search(node, {});
    EXPECT_EQ(outcome.answer, Answer::right);
    EXPECT_TRUE(says(outcome, "in stream from 4 MiB to 16 MiB"));
}

TEST(Decision, ASettingThatIsSlowerAtOneDistanceNeedsTheOtherNamed)
{
    const auto gain = [](const Cell &cell) {
        return cell.distance == Distance::near ? large_messages_gain(cell) : 0.93;
    };
    MadeUpNode node(gain);
    const Outcome outcome = search(node, {});
    EXPECT_EQ(outcome.answer, Answer::needs_distance);
    EXPECT_TRUE(
        says(outcome, "overall between sockets. For jobs that stay at one distance, --distance near"));

    MadeUpNode near(gain);
    near.distances = {Distance::near};
    EXPECT_EQ(search(near, {}).answer, Answer::proposed);
}

TEST(Decision, ADistanceThatWasNotMeasuredIsNotTakenToBeSafe)
{
    MadeUpNode node(large_messages_gain);
    node.before_round = [&](int round) {
        if (round == 6) {
            node.in_reach = {Distance::near};
        }
    };
    EXPECT_EQ(search(node, {}).answer, Answer::needs_distance);
}

TEST(Decision, WithoutTimeToConfirmNothingIsProposed)
{
    for (const int seconds : {2, 5}) {
        MadeUpNode node(large_messages_gain, seconds);
        const Outcome outcome = search(node, {});
        EXPECT_EQ(outcome.answer, Answer::noisy);
        EXPECT_TRUE(contains(outcome.summary, "time ran out"));
    }
}

TEST(Decision, ALaterKnobIsJudgedOnTopOfTheWinnerAndCannotSpoilIt)
{
    MadeUpNode node(large_messages_gain);
    node.library.version = "1.22.0";
    node.before_round = [](int round) {
        if (round == 17) {
            throw Stopped(Answer::busy, "Busy.");
        }
    };
    const Outcome outcome = search(node, {});
    EXPECT_TRUE(contains(node.tried, "UCX_CMA_BW=2000MBps UCX_NT_BUFFER_TRANSFER_MIN=0"));
    EXPECT_EQ(outcome.answer, Answer::proposed);
    EXPECT_EQ(outcome.proposals.size(), 1U);
}

TEST(Protocols, HugeEagerMessagesAndOtherDevicesAreRefusedUnlessTheyWereThereBefore)
{
    const auto objection = [](const std::string &before, const std::string &after) {
        return objection_to(protocols_in(before), protocols_in(after));
    };
    const std::string plain = table_with("5000");
    const std::string adapter = table_with("5000", "50% on cma/memory and 50% on rc_mlx5/mlx5_0:1");
    EXPECT_EQ(objection(plain, table_with("16777215", "sysv/memory")), "");
    EXPECT_EQ(objection(plain, table_with("64M")), "makes UCX buffer early messages of up to 64 MiB whole");
    EXPECT_EQ(objection(plain, table_with("inf")), "makes UCX buffer early messages of any size whole");
    EXPECT_EQ(objection(table_with("inf"), table_with("64M")), "");
    EXPECT_EQ(objection(plain, adapter), "moves traffic to or from rc_mlx5/mlx5_0:1");
    EXPECT_EQ(objection(adapter, adapter + table_with("9000")), "");
}
