#include "search.h"

#include "survey.h"

#include <fmt/format.h>

namespace tune {
namespace {

/// Far more than any cell needs that can be settled at all.
constexpr size_t most_rounds = 300;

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
            try {
                search_knob(knob);
            } catch (const TrialFailed &failure) {
                drop(failure);
            }
        }
        if (!outcome_.proposals.empty()) {
            outcome_.answer = Outcome::Answer::proposed;
        }
        return outcome_;
    }

private:
    void search_knob(const Knob &knob)
    {
        if (knob.kind == Knob::Kind::amount) {
            for (size_t size = knob.least; size <= knob.most; size *= 2) {
                confirm(knob, size);
            }
            return;
        }
        std::vector<size_t> promising = pick_thresholds(knob);
        while (!promising.empty()) {
            const size_t threshold = promising.front();
            const Verdict verdict = confirm(knob, threshold);
            if (verdict.kind != Verdict::Kind::loses) {
                return;
            }
            promising = left_after(threshold, verdict.cells, promising);
        }
    }

    /// Those that are worth a trial, from the best.
    std::vector<size_t> pick_thresholds(const Knob &knob)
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
        const std::string offer = what_a_distance_offers(turn_, knob, survey, library_);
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
    Verdict confirm(const Knob &knob, size_t size)
    {
        const std::string trial = fmt::format("{}={}", knob.name, knob.spell(size, library_));
        turn_.meter.announce("trying " + trial);
        std::vector<Settings> contestants{best_with(knob, size), best_};
        if (!best_.empty()) {
            contestants.emplace_back();
        }
        Rounds rounds;
        Distances in_reach = turn_.in_reach();
        Verdict verdict = judge(rounds, knob.least_gain, in_reach);
        for (size_t done = 0; verdict.is_open() && done < most_rounds && turn_.has_time();) {
            const std::vector<Times> times = turn_.meter.measure(contestants, verdict.cells);
            add_round(rounds.candidate, times[0]);
            add_round(rounds.best, times[1]);
            add_round(rounds.present, times.back());
            done += times[0].empty() ? 0 : 1;
            in_reach = turn_.in_reach();
            verdict = judge(rounds, knob.least_gain, in_reach);
        }
        if (verdict.kind == Verdict::Kind::wins) {
            accept(knob, size, rounds, in_reach);
        } else {
            reject(trial, verdict, rounds);
        }
        return verdict;
    }

    void accept(const Knob &knob, size_t size, const Rounds &rounds, const Distances &proven)
    {
        const std::string evidence = fmt::format("It makes {}. Nothing is more than 5% slower {}.",
                                                 describe_best_gain(rounds), describe(proven));
        outcome_.proposals.push_back(
            {knob.name, knob.spell(size, library_), evidence, knob.cost(size), reason_to_withhold(knob)});
        best_ = best_with(knob, size);
        outcome_.before = rounds.present;
        outcome_.after = rounds.candidate;
    }

    std::string reason_to_withhold(const Knob &knob) const
    {
        const std::string others = knob.also_governs(library_);
        if (!single_node_ && !others.empty()) {
            return "it would also govern " + others + ", which was not measured";
        }
        for (const Proposal &earlier : outcome_.proposals) {
            if (!earlier.withheld_because.empty()) {
                return "it was measured only together with " + earlier.name;
            }
        }
        return "";
    }

    void reject(const std::string &trial, const Verdict &verdict, const Rounds &rounds)
    {
        if (verdict.kind == Verdict::Kind::loses) {
            outcome_.dropped.push_back(trial + " " + describe_loss(rounds, verdict.cells.front()) + ".");
        } else if (verdict.kind == Verdict::Kind::gains_nothing) {
            outcome_.dropped.push_back(fmt::format("{} gains nothing beyond the noise {}.", trial,
                                                   describe(distances_in(rounds.candidate))));
        } else if (verdict.kind == Verdict::Kind::may_gain) {
            give_up("There was not time enough to tell whether " + trial + " gains.");
        } else {
            give_up(fmt::format("{} gains, but the noise hides whether {} loses.", trial,
                                describe(verdict.cells.front())));
        }
    }

    void give_up(const std::string &why)
    {
        outcome_.dropped.push_back(why);
        outcome_.answer = Outcome::Answer::too_noisy;
    }

    void drop(const TrialFailed &failure)
    {
        if (failure.is_baseline) {
            throw std::runtime_error(std::string(failure.what()) + "; run 'ucx-audit doctor --run'");
        }
        outcome_.dropped.push_back(fmt::format("Dropped, since {}.", failure.what()));
    }

    Settings best_with(const Knob &knob, size_t size) const
    {
        Settings settings = best_;
        settings[knob.name] = knob.spell(size, library_);
        return settings;
    }

    const Library &library_;
    bool single_node_;
    Turn turn_;
    Settings best_;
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

} // namespace tune
