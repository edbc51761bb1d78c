#include "tune/search.h"

#include "common/sizes.h"
#include "tune/survey.h"

#include <fmt/format.h>
#include <functional>
#include <utility>

namespace ucxkit::tune {
namespace {

/// More than any cell needs that can be settled at all.
constexpr size_t most_rounds = 300;

/// The values of one knob that are left to try, from the best.
struct Attempt {
    const Knob &knob;
    std::vector<size_t> sizes;
    /// What had won when it began.
    Settings base;
    /// Those of the first size.
    Rounds rounds = {};
    Verdict verdict = {};
    /// At the time of the verdict.
    Distances in_reach = {};
};

class Search {
public:
    Search(Meter &meter, const Library &library, const Aim &aim)
        : library_(library), single_node_(aim.single_node), turn_{meter, aim.distances, 0}
    {
    }

    Outcome run()
    {
        for (const Knob &knob : all_knobs()) {
            turn_.seconds_for_later = turn_.meter.seconds_left() * (1 - knob.share_of_time);
            unless_it_fails([&] { pursue({knob, pick_sizes(knob), best_}); });
        }
        resume_paused();
        if (!outcome_.proposals.empty()) {
            outcome_.answer = Outcome::Answer::proposed;
        }
        return outcome_;
    }

private:
    void pursue(Attempt attempt)
    {
        while (!attempt.sizes.empty()) {
            confirm(attempt);
            if (attempt.verdict.kind == Verdict::Kind::wins) {
                accept(attempt);
                return;
            }
            if (attempt.verdict.kind == Verdict::Kind::may_lose && turn_.seconds_for_later > 0) {
                paused_.push_back(attempt);
                return;
            }
            reject(attempt);
            if (attempt.verdict.kind != Verdict::Kind::loses) {
                return;
            }
            attempt.sizes = left_after(attempt.sizes.front(), attempt.verdict.cells, attempt.sizes);
            attempt.rounds = {};
        }
    }

    void resume_paused()
    {
        turn_.seconds_for_later = 0;
        for (const Attempt &attempt : std::exchange(paused_, {})) {
            if (attempt.base == best_) {
                turn_.meter.announce("going on with " + name_of_trial(attempt));
                unless_it_fails([&] { pursue(attempt); });
            } else {
                // Its rounds say nothing of how it does beside what has won since.
                reject(attempt);
            }
        }
    }

    /// Those that are worth a trial, from the best.
    std::vector<size_t> pick_sizes(const Knob &knob)
    {
        const Survey survey =
            take_survey(turn_, knob, {best_, best_with(knob, knob.least), best_with(knob, knob.most)});
        if (survey.as_is.empty()) {
            give_up(fmt::format("There was no time to try {} {}.", knob.name, describe(turn_.wanted)));
            return {};
        }
        if (is_too_noisy(survey)) {
            give_up(fmt::format("The times vary too much to judge {}.", knob.name));
            return {};
        }
        if (outcome_.before.empty()) {
            outcome_.before = survey.as_is;
        }
        std::vector<size_t> promising = promising_thresholds(survey, knob.least, knob.most);
        if (promising.empty() || lacks_a_distance(turn_, knob)) {
            pass_over(knob, survey);
            return {};
        }
        return promising;
    }

    void pass_over(const Knob &knob, const Survey &survey)
    {
        const std::string offer = what_a_distance_offers(turn_, knob, survey);
        if (offer.empty()) {
            outcome_.dropped.push_back(fmt::format("No other {} promises a gain without a loss {}.",
                                                   knob.name, describe(distances_in(survey.as_is))));
            return;
        }
        outcome_.dropped.push_back(offer);
        if (outcome_.answer == Outcome::Answer::right_as_is) {
            outcome_.answer = Outcome::Answer::needs_distance;
        }
    }

    /// Rounds of its own, since those that picked it would flatter it.
    void confirm(Attempt &attempt)
    {
        const Knob &knob = attempt.knob;
        Rounds &rounds = attempt.rounds;
        Verdict &verdict = attempt.verdict;
        turn_.meter.announce("trying " + name_of_trial(attempt));
        attempt.in_reach = turn_.in_reach();
        verdict = judge(rounds, knob.least_gain, attempt.in_reach);
        for (size_t done = 0; verdict.is_open() && done < most_rounds && turn_.has_time();) {
            std::vector<Settings> candidates{best_with(knob, attempt.sizes.front()), {}};
            const bool is_gain_open = verdict.kind == Verdict::Kind::may_gain;
            if (is_gain_open && !best_.empty()) {
                candidates.push_back(best_);
            }
            const std::vector<Times> times = turn_.meter.measure(candidates, verdict.cells);
            add_round(rounds.candidate, times[0]);
            add_round(rounds.present, times[1]);
            if (is_gain_open) {
                add_round(rounds.best, times.back());
            }
            done += times[0].empty() ? 0 : 1;
            attempt.in_reach = turn_.in_reach();
            verdict = judge(rounds, knob.least_gain, attempt.in_reach);
        }
    }

    void accept(const Attempt &attempt)
    {
        const Knob &knob = attempt.knob;
        const size_t size = attempt.sizes.front();
        const std::string evidence =
            fmt::format("It makes {}. Nothing is more than 5% slower {}.", describe_best_gain(attempt.rounds),
                        describe(attempt.in_reach));
        outcome_.proposals.push_back(
            {knob.name, size_as_setting(size), evidence, knob.cost(size), reason_to_withhold()});
        best_ = best_with(knob, size);
        outcome_.before = attempt.rounds.present;
        outcome_.after = attempt.rounds.candidate;
    }

    std::string reason_to_withhold() const
    {
        const std::string others = library_.has_gpu ? "the network and GPU memory" : "the network";
        return single_node_ ? "" : "it would also govern " + others + ", which was not measured";
    }

    void reject(const Attempt &attempt)
    {
        const std::string trial = name_of_trial(attempt);
        const Verdict &verdict = attempt.verdict;
        const Rounds &rounds = attempt.rounds;
        if (verdict.kind == Verdict::Kind::loses) {
            outcome_.dropped.push_back(trial + " " + describe_loss(rounds, verdict.cells.front()) + ".");
        } else if (verdict.kind == Verdict::Kind::gains_nothing) {
            outcome_.dropped.push_back(fmt::format("{} gains nothing beyond the noise {}.", trial,
                                                   describe(distances_in(rounds.candidate))));
        } else if (verdict.kind == Verdict::Kind::may_gain) {
            give_up("There was not time enough to tell whether " + trial + " gains.");
        } else {
            give_up(
                fmt::format("{} gains, but the noise hides whether {} loses. Raise --seconds to find out.",
                            trial, describe(verdict.cells.front())));
        }
    }

    void give_up(const std::string &why)
    {
        outcome_.dropped.push_back(why);
        outcome_.answer = Outcome::Answer::too_noisy;
    }

    void unless_it_fails(const std::function<void()> &trials)
    {
        try {
            trials();
        } catch (const TrialFailed &failure) {
            if (failure.is_baseline) {
                throw std::runtime_error(std::string(failure.what()) + "; run 'ucx-audit doctor --run'");
            }
            outcome_.dropped.push_back(fmt::format("Dropped, since {}.", failure.what()));
        }
    }

    static std::string name_of_trial(const Attempt &attempt)
    {
        return fmt::format("{}={}", attempt.knob.name, size_as_setting(attempt.sizes.front()));
    }

    Settings best_with(const Knob &knob, size_t size) const
    {
        Settings settings = best_;
        settings[knob.name] = size_as_setting(size);
        return settings;
    }

    const Library &library_;
    bool single_node_;
    Turn turn_;
    Settings best_;
    /// Sure gains whose time ran out before they were proven safe.
    std::vector<Attempt> paused_;
    Outcome outcome_;
};

} // namespace

Outcome search(Meter &meter, const Library &library, const Aim &aim)
{
    const Distances in_reach = meter.distances_in_reach();
    if (aim.distances != all_distances && in_reach.count(*aim.distances.begin()) == 0 &&
        !meter.can_cores_move()) {
        throw std::runtime_error(
            fmt::format("it can measure only {}; allow other cores, as with taskset, or drop --distance",
                        describe(in_reach)));
    }
    try {
        return Search(meter, library, aim).run();
    } catch (const TooBusy &) {
        // What had won by then may have won in the shadow of the same load.
        Outcome outcome;
        outcome.answer = Outcome::Answer::too_busy;
        return outcome;
    }
}

} // namespace ucxkit::tune
