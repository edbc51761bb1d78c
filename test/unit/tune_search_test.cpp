// What ucx-tune decides, on made-up machines.
#include "common/sizes.h"
#include "common/tuned_entries.h"
#include "tune/search.h"

#include <functional>
#include <gtest/gtest.h>
#include <random>

using namespace ucxkit;
using namespace ucxkit::tune;

namespace {

constexpr size_t kib = 1024;
constexpr unsigned seeds = 5;

/// The speed of a cell under some settings, against the present ones.
using Machine = std::function<double(const Settings &, const Cell &)>;

struct Placement {
    /// The distances in reach, so many seconds after the start.
    std::function<Distances(double)> at;
    bool is_virtual;
};

Placement always(const Distances &distances)
{
    return {[=](double) { return distances; }, false};
}

/// Virtual cores, which are near but for this time.
Placement far_between(double from, double to)
{
    return {[=](double now) { return Distances{from <= now && now < to ? Distance::far : Distance::near}; },
            true};
}

class MadeUpMeter : public Meter {
public:
    MadeUpMeter(Machine machine, double noise, unsigned seed, Placement placement)
        : machine_(std::move(machine)), placement_(std::move(placement)), random_(seed), noise_(0, noise)
    {
    }

    Distances distances_in_reach() override { return placement_.at(seconds_spent_); }
    bool can_cores_move() const override { return placement_.is_virtual; }

    std::vector<Times> measure(const std::vector<Settings> &candidates, const Cells &cells) override
    {
        // The whole machine changes pace between rounds.
        const double pace = std::uniform_real_distribution<>(1, 3)(random_);
        std::vector<Times> times(candidates.size());
        seconds_spent_ += 0.15;
        for (const Cell &cell : cells) {
            if (distances_in_reach().count(cell.distance) == 0) {
                continue;
            }
            for (size_t i = 0; i < times.size(); i++) {
                times[i][cell] = 1000 * pace * noise_(random_) / machine_(candidates[i], cell);
                seconds_spent_ += 0.002;
            }
        }
        return times;
    }

    double seconds_left() const override { return 110 - seconds_spent_; }
    void announce(const std::string & /*step*/) override {}

private:
    Machine machine_;
    Placement placement_;
    std::mt19937 random_;
    std::lognormal_distribution<> noise_;
    double seconds_spent_ = 0;
};

size_t size_in(const Settings &settings, const std::string &name, size_t otherwise)
{
    return settings.count(name) == 0 ? otherwise : bytes_in(settings.at(name)).value_or(0);
}

/// It changes to rendezvous at 8 KiB. Eager messages are twice as fast up to 256 KiB, and then slower.
double too_early_rendezvous(const Settings &settings, const Cell &cell)
{
    const bool is_eager = cell.size < size_in(settings, "UCX_RNDV_THRESH", 8 * kib);
    if (cell.pattern == Pattern::put || cell.pattern == Pattern::get || is_eager == (cell.size < 8 * kib)) {
        return 1;
    }
    return !is_eager ? 0.2 : cell.size <= 256 * kib ? 2 : 0.7;
}

/// Its small gets are also slow, unless there is a zero-copy threshold.
double two_faults(const Settings &settings, const Cell &cell)
{
    const size_t threshold = size_in(settings, "UCX_ZCOPY_THRESH", 0);
    const bool gains = cell.pattern == Pattern::get && cell.size < std::min(threshold, 4 * kib);
    return too_early_rendezvous(settings, cell) * (gains ? 10 : 1);
}

/// Between far cores, eager messages gain only up to 32 KiB.
double two_dies(const Settings &settings, const Cell &cell)
{
    const double speed = too_early_rendezvous(settings, cell);
    return cell.distance == Distance::far && speed > 1 && cell.size > 32 * kib ? 0.8 : speed;
}

/// Between far cores, they gain nowhere.
double two_sockets(const Settings &settings, const Cell &cell)
{
    const double speed = too_early_rendezvous(settings, cell);
    return cell.distance == Distance::far && speed > 1 ? 0.8 : speed;
}

Outcome tune_on(const Machine &machine, double noise = 0.05, unsigned seed = 0)
{
    MadeUpMeter meter(machine, noise, seed, always({Distance::near}));
    return search(meter, {}, {true, all_distances});
}

Outcome tune_placed(const Machine &machine, const Placement &placement,
                    const Distances &wanted = all_distances)
{
    MadeUpMeter meter(machine, 0.03, 0, placement);
    return search(meter, {}, {true, wanted});
}

/// Those that are withheld stand in brackets.
std::string proposals_of(const Outcome &outcome)
{
    Strings all;
    for (const Proposal &proposal : outcome.proposals) {
        const std::string text = proposal.name + "=" + proposal.value;
        all.push_back(proposal.withheld_because.empty() ? text : "(" + text + ")");
    }
    return join(all, " ");
}

bool mentions(const Outcome &outcome, const std::string &words)
{
    return contains(join(outcome.dropped, "\n"), words);
}

} // namespace

TEST(Estimate, TheRangeIsThatOfWilcoxonsTable)
{
    EXPECT_EQ(estimate({5, 1, 4, 2, 3}).low, 0);
    const Estimate of_six = estimate({6, 5, 1, 4, 2, 3});
    EXPECT_EQ(std::tie(of_six.low, of_six.high), std::make_tuple(1, 6));
    // Of ten values the table leaves out 8 means at each end, and we 7. The products run 1 2 3 4 4 5 6 6.
    const Estimate of_ten = estimate({1, 2, 3, 4, 5, 6, 7, 8, 9, 10});
    EXPECT_DOUBLE_EQ(of_ten.low, std::sqrt(6));
}

TEST(Estimate, ItIgnoresAnOutlierAndLiesBetweenTwoStates)
{
    EXPECT_EQ(estimate({1, 1, 1, 1, 1, 1, 0.01}).typical, 1);
    EXPECT_EQ(estimate({1, 1, 1, 1, 1, 1, 4, 4, 4, 4}).typical, 2);
    EXPECT_EQ(estimate({1, 1, 1, 1, 4, 4, 4, 4, 4, 4}).typical, 2);
}

TEST(Estimate, AmongManyNoisySizesNoneLosesByChance)
{
    for (unsigned seed = 0; seed < seeds; seed++) {
        std::mt19937 random(seed);
        // As much as large gets vary on a virtual Zen 5.
        std::lognormal_distribution<> noise(0, 0.15);
        Rounds rounds;
        for (const Cell &cell : all_cells({Distance::near})) {
            for (size_t round = 0; round < 100; round++) {
                rounds.present[cell].push_back(noise(random));
                rounds.candidate[cell].push_back(noise(random));
            }
        }
        EXPECT_EQ(losing_cells(rounds).size(), 0) << seed;
    }
}

TEST(Distance, WhatSeemedToLoseIsNotForgottenWhenItsDistanceIsOutOfReach)
{
    const auto verdict_after = [](const std::vector<double> &far_times) {
        Rounds rounds;
        for (const Cell &near : all_cells({Distance::near})) {
            rounds.present[near] = rounds.best[near] = std::vector<double>(least_rounds, 100);
            rounds.candidate[near] = std::vector<double>(least_rounds, 50);
        }
        const Cell cell{Pattern::stream, 64 * kib, Distance::far};
        rounds.present[cell] = rounds.best[cell] = std::vector<double>(far_times.size(), 100);
        rounds.candidate[cell] = far_times;
        return judge(rounds, {Distance::near}).kind;
    };
    EXPECT_EQ(verdict_after({130, 125, 120, 130, 125, 90}), Verdict::Kind::may_lose);
    EXPECT_EQ(verdict_after({130, 100, 100, 100, 100, 90}), Verdict::Kind::wins);
}

TEST(Search, AClearWinIsFoundEachTime)
{
    for (unsigned seed = 0; seed < seeds; seed++) {
        EXPECT_EQ(proposals_of(tune_on(too_early_rendezvous, 0.05, seed)), "UCX_RNDV_THRESH=512K") << seed;
    }
}

TEST(Search, ALargeGainInTwoSizesIsEnough)
{
    const Machine machine = [](const Settings &settings, const Cell &cell) {
        const double speed = too_early_rendezvous(settings, cell);
        return speed <= 1 ? speed : cell.size > 16 * kib ? 0.7 : 1.5;
    };
    EXPECT_EQ(proposals_of(tune_on(machine)), "UCX_RNDV_THRESH=32K");
}

TEST(Search, PureNoiseNeverBringsAProposal)
{
    const Machine right_already = [](const Settings &, const Cell &) { return 1.0; };
    EXPECT_EQ(tune_on(right_already).answer, Outcome::Answer::right_as_is);
    for (unsigned seed = 0; seed < seeds; seed++) {
        EXPECT_EQ(proposals_of(tune_on(right_already, 0.1 * (seed + 1), seed)), "") << seed;
    }
}

TEST(Search, ItStopsBelowASizeThatLosesLessThanTheSurveyCanSee)
{
    const Machine machine = [](const Settings &settings, const Cell &cell) {
        const double speed = too_early_rendezvous(settings, cell);
        return speed > 1 && cell.pattern == Pattern::stream && cell.size == 128 * kib ? 0.91 : speed;
    };
    for (unsigned seed = 0; seed < seeds; seed++) {
        const Outcome outcome = tune_on(machine, 0.02, seed);
        EXPECT_EQ(proposals_of(outcome), "UCX_RNDV_THRESH=128K") << seed;
        EXPECT_TRUE(
            mentions(outcome, "=512K leaves stream at 128 KiB between cores that share a cache with 0.9"))
            << seed;
    }
}

TEST(Search, ALossJustOverTheLimitSeldomSlipsThroughAndIsNotCalledNoise)
{
    const Machine machine = [](const Settings &settings, const Cell &cell) {
        const double speed = too_early_rendezvous(settings, cell);
        return speed > 1 && cell.pattern == Pattern::both_ways && cell.size == 8 * kib ? 0.94 : speed;
    };
    int proposed = 0;
    for (unsigned seed = 0; seed < seeds; seed++) {
        const Outcome outcome = tune_on(machine, 0.05, seed);
        EXPECT_NE(outcome.answer, Outcome::Answer::too_noisy) << seed;
        proposed += outcome.answer == Outcome::Answer::proposed ? 1 : 0;
    }
    EXPECT_LE(proposed, 1);
}

TEST(Search, NoGainMakesUpForALossThatNoValueAvoids)
{
    const Machine machine = [](const Settings &settings, const Cell &cell) {
        const bool suffers = !settings.empty() && cell.pattern == Pattern::get && cell.size == largest_size;
        return suffers ? 0.8 : too_early_rendezvous(settings, cell);
    };
    EXPECT_EQ(proposals_of(tune_on(machine)), "");
}

TEST(Search, SmallLossesOfTwoSettingsDoNotAddUp)
{
    const Machine machine = [](const Settings &settings, const Cell &cell) {
        return cell.pattern == Pattern::put ? std::pow(0.96, settings.size()) : two_faults(settings, cell);
    };
    EXPECT_EQ(proposals_of(tune_on(machine, 0.002)), "UCX_RNDV_THRESH=512K");
}

TEST(Search, ASureGainWhoseTimeRanOutGetsWhatIsLeftUnlessAnotherHasWonSince)
{
    // The cores leave during its proof, and come back after its share of the time.
    for (const double back : {80, 90}) {
        const Outcome outcome = tune_placed(too_early_rendezvous, far_between(11, back), {Distance::near});
        EXPECT_EQ(proposals_of(outcome), "UCX_RNDV_THRESH=512K") << back;
        EXPECT_FALSE(mentions(outcome, "noise hides")) << back;
    }
    const Outcome overtaken = tune_placed(two_faults, far_between(11, 78), {Distance::near});
    EXPECT_EQ(proposals_of(overtaken), "UCX_ZCOPY_THRESH=4K");
    EXPECT_TRUE(mentions(overtaken, "UCX_RNDV_THRESH=512K gains, but the noise hides"));
    EXPECT_TRUE(mentions(overtaken, "Raise --seconds"));
}

TEST(Search, NoiseThatCouldHideALossLeavesNoAnswer)
{
    const Outcome outcome = tune_on(too_early_rendezvous, 0.5);
    EXPECT_EQ(outcome.answer, Outcome::Answer::too_noisy);
    EXPECT_EQ(proposals_of(outcome), "");
}

TEST(Search, ALoadThatComesLateTakesBackWhatHadWon)
{
    const Outcome outcome = tune_on([](const Settings &settings, const Cell &cell) {
        return settings.count("UCX_ZCOPY_THRESH") == 0 ? too_early_rendezvous(settings, cell)
                                                       : throw TooBusy();
    });
    EXPECT_EQ(outcome.answer, Outcome::Answer::too_busy);
    EXPECT_EQ(proposals_of(outcome), "");
}

TEST(Search, ATrialThatFailsIsDroppedAndTheRestGoesOn)
{
    const Outcome outcome = tune_on([](const Settings &settings, const Cell &cell) {
        return settings.count("UCX_RNDV_THRESH") == 0 ? two_faults(settings, cell)
                                                      : throw TrialFailed(settings, "crashed");
    });
    EXPECT_EQ(proposals_of(outcome), "UCX_ZCOPY_THRESH=4K");
    EXPECT_TRUE(mentions(outcome, "the trial of UCX_RNDV_THRESH=1K crashed"));
    EXPECT_THROW(tune_on([](const Settings &settings, const Cell &) -> double {
                     throw TrialFailed(settings, "crashed");
                 }),
                 std::runtime_error);
}

TEST(Search, WhatGovernsTheNetworkOrAGpuNeedsSingleNode)
{
    for (const bool has_gpu : {false, true}) {
        Library library;
        library.has_gpu = has_gpu;
        MadeUpMeter meter(two_faults, 0.01, 0, always({Distance::near}));
        const Outcome withheld = search(meter, library, {false, all_distances});
        ASSERT_EQ(proposals_of(withheld), "(UCX_RNDV_THRESH=512K) (UCX_ZCOPY_THRESH=4K)");
        EXPECT_EQ(contains(withheld.proposals[0].withheld_because, "GPU"), has_gpu);
    }
    EXPECT_EQ(proposals_of(tune_on(two_faults, 0.01)), "UCX_RNDV_THRESH=512K UCX_ZCOPY_THRESH=4K");
}

TEST(Search, NothingIsProposedThatCanHarmAnotherProgram)
{
    const Machine likes_any_setting = [](const Settings &settings, const Cell &) {
        return std::pow(2, settings.size());
    };
    const Outcome outcome = tune_on(likes_any_setting, 0.01);
    EXPECT_EQ(outcome.proposals.size(), all_knobs().size());
    for (const Proposal &proposal : outcome.proposals) {
        tuned::Entry entry;
        entry.name = proposal.name;
        entry.value = proposal.value;
        EXPECT_EQ(harm_of(entry), "") << proposal.name;
    }
}

TEST(Distance, NothingMayLoseAtEither)
{
    const Outcome outcome = tune_placed(two_dies, always(all_distances));
    ASSERT_EQ(proposals_of(outcome), "UCX_RNDV_THRESH=64K");
    EXPECT_TRUE(contains(outcome.proposals[0].evidence, "slower between any cores"));
}

TEST(Distance, AVirtualMachineWithBothAtOnceNeedsNoOption)
{
    const Placement pinned{[](double) { return all_distances; }, true};
    EXPECT_EQ(proposals_of(tune_placed(two_dies, pinned)), "UCX_RNDV_THRESH=64K");
}

TEST(Distance, TheAnswerIsTheSameWheneverAHostMovesTheCoresOrNever)
{
    for (const Machine &rendezvous : {Machine(two_dies), Machine(two_sockets)}) {
        const Machine with_slow_gets = [&](const Settings &settings, const Cell &cell) {
            return rendezvous(settings, cell) * two_faults(settings, cell) /
                   too_early_rendezvous(settings, cell);
        };
        for (const double from : {0, 3, 25, 200}) {
            for (const double length : {8, 200}) {
                SCOPED_TRACE(testing::Message() << "far from " << from << " for " << length);
                const Placement placement = far_between(from, from + length);
                const Outcome outcome = tune_placed(rendezvous, placement);
                EXPECT_EQ(outcome.answer, Outcome::Answer::needs_distance);
                EXPECT_TRUE(mentions(outcome, "give --distance"));
                EXPECT_EQ(proposals_of(tune_placed(with_slow_gets, placement)), "UCX_ZCOPY_THRESH=4K");
            }
        }
    }
}

TEST(Distance, AVirtualMachineCanBeRightAsItIs)
{
    const Machine right_already = [](const Settings &, const Cell &) { return 1.0; };
    EXPECT_EQ(tune_placed(right_already, far_between(200, 200)).answer, Outcome::Answer::right_as_is);
}

TEST(Distance, AGainAtOneAloneIsToldAndCanBeHad)
{
    const Outcome at_both = tune_placed(two_sockets, always(all_distances));
    EXPECT_EQ(at_both.answer, Outcome::Answer::needs_distance);
    EXPECT_TRUE(mentions(at_both, "=512K promises to make"));
    EXPECT_TRUE(mentions(at_both, "between cores that share no cache with 0."));
    EXPECT_TRUE(mentions(tune_placed(two_sockets, far_between(200, 200)),
                         "cores move. To tune only between cores that share a cache"));
    for (const Placement &placement :
         {always(all_distances), far_between(0, 40), far_between(8, 30), far_between(200, 200)}) {
        const Outcome outcome = tune_placed(two_sockets, placement, {Distance::near});
        ASSERT_EQ(proposals_of(outcome), "UCX_RNDV_THRESH=512K");
        EXPECT_TRUE(contains(outcome.proposals[0].evidence, "slower between cores that share a cache"));
    }
}

TEST(Distance, OneThatWasAskedForAndNeverComesLeavesNoAnswer)
{
    EXPECT_THROW(tune_placed(two_dies, always({Distance::near}), {Distance::far}), std::runtime_error);
    const Outcome outcome = tune_placed(two_dies, far_between(200, 200), {Distance::far});
    EXPECT_EQ(outcome.answer, Outcome::Answer::too_noisy);
    EXPECT_EQ(proposals_of(outcome), "");
    EXPECT_TRUE(mentions(outcome, "UCX_RNDV_THRESH between cores that share no cache"));
}
