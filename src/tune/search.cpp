#include "tune/search.h"

#include "common/sizes.h"
#include "tune/threshold.h"

#include <algorithm>
#include <fmt/format.h>
#include <functional>
#include <utility>

namespace ucxkit::tune {
namespace {

constexpr size_t survey_rounds = 8;
/// More than any cell needs that can be settled at all.
constexpr size_t most_rounds = 300;

/// The values of one knob that are left to try, from the best.
struct Attempt {
    Knob knob;
    std::vector<size_t> sizes;
    /// What had won when it began.
    Settings base;
    /// Those of the first size.
    Rounds rounds = {};
    Verdict verdict = {};
    /// At the time of the verdict.
    Distances in_reach = {};

    std::string name() const { return fmt::format("{}={}", knob.name, size_as_setting(sizes.front())); }
};

class Search {
public:
    Search(Meter &meter, const Library &library, const Aim &aim) : meter_(meter), library_(library), aim_(aim)
    {
    }

    Outcome run()
    {
        for (const Knob &knob : all_knobs()) {
            seconds_for_later_ = meter_.seconds_left() * (1 - knob.share_of_time);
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
            if (attempt.verdict.kind == Verdict::Kind::may_lose && seconds_for_later_ > 0) {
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
        seconds_for_later_ = 0;
        for (const Attempt &attempt : std::exchange(paused_, {})) {
            if (attempt.base == best_) {
                meter_.announce("going on with " + attempt.name());
                unless_it_fails([&] { pursue(attempt); });
            } else {
                // Its rounds say nothing of how it does beside what has won since.
                reject(attempt);
            }
        }
    }

    /// A few rounds at each distance that is in reach.
    Survey take_survey(const Knob &knob)
    {
        meter_.announce(fmt::format("trying values of {}", knob.name));
        Survey survey;
        const auto is_done = [&](const Cell &cell) {
            return cell.size >= highest_threshold || rounds_of(survey.as_is, cell) >= survey_rounds;
        };
        while (has_time()) {
            Cells cells = all_cells(in_reach());
            cells.erase(std::remove_if(cells.begin(), cells.end(), is_done), cells.end());
            if (cells.empty()) {
                break;
            }
            const std::vector<Times> times = meter_.measure(
                {best_, best_with(knob, lowest_threshold), best_with(knob, highest_threshold)}, cells);
            add_round(survey.as_is, times[0]);
            add_round(survey.lowest, times[1]);
            add_round(survey.highest, times[2]);
        }
        return usable_part(survey, aim_.distances);
    }

    /// Whether a host could move the cores to a distance that is out of reach, where the knob may do harm.
    /// It does not count that they have been there, or the answer would depend on when the host moves them.
    bool lacks_a_distance(const Knob &knob) const
    {
        return knob.depends_on_distance && aim_.distances == all_distances && meter_.can_cores_move() &&
               in_reach() != all_distances;
    }

    /// Those that are worth a trial, from the best.
    std::vector<size_t> pick_sizes(const Knob &knob)
    {
        const Survey survey = take_survey(knob);
        if (survey.as_is.empty()) {
            give_up(fmt::format("There was no time to try {} {}. In a virtual machine, the host may not have "
                                "placed the cores so.",
                                knob.name, describe(aim_.distances)));
            return {};
        }
        if (is_too_noisy(survey)) {
            give_up(fmt::format("The times vary too much to judge {}.", knob.name));
            return {};
        }
        if (outcome_.before.empty()) {
            outcome_.before = survey.as_is;
        }
        std::vector<size_t> promising = promising_thresholds(survey);
        if (promising.empty() || lacks_a_distance(knob)) {
            pass_over(knob, survey);
            return {};
        }
        return promising;
    }

    void pass_over(const Knob &knob, const Survey &survey)
    {
        const std::string offer = what_a_distance_offers(survey, knob.name, lacks_a_distance(knob));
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
        Rounds &rounds = attempt.rounds;
        Verdict &verdict = attempt.verdict;
        meter_.announce("trying " + attempt.name());
        attempt.in_reach = in_reach();
        verdict = judge(rounds, attempt.in_reach);
        for (size_t done = 0; verdict.is_open() && done < most_rounds && has_time();) {
            std::vector<Settings> candidates{best_with(attempt.knob, attempt.sizes.front()), {}};
            const bool is_gain_open = verdict.kind == Verdict::Kind::may_gain;
            if (is_gain_open && !best_.empty()) {
                candidates.push_back(best_);
            }
            const std::vector<Times> times = meter_.measure(candidates, verdict.cells);
            add_round(rounds.candidate, times[0]);
            add_round(rounds.present, times[1]);
            if (is_gain_open) {
                add_round(rounds.best, times.back());
            }
            done += times[0].empty() ? 0 : 1;
            attempt.in_reach = in_reach();
            verdict = judge(rounds, attempt.in_reach);
        }
    }

    void accept(const Attempt &attempt)
    {
        const Knob &knob = attempt.knob;
        const size_t size = attempt.sizes.front();
        const std::string evidence =
            fmt::format("It makes {}. Nothing is more than 5% slower {}.", describe_best_gain(attempt.rounds),
                        describe(attempt.in_reach));
        const std::string others = library_.has_gpu ? "the network and GPU memory" : "the network";
        const std::string objection = "it would also govern " + others + ", which was not measured";
        outcome_.proposals.push_back(
            {knob.name, size_as_setting(size), evidence, knob.cost(size), aim_.single_node ? "" : objection});
        best_ = best_with(knob, size);
        outcome_.before = attempt.rounds.present;
        outcome_.after = attempt.rounds.candidate;
    }

    void reject(const Attempt &attempt)
    {
        const std::string trial = attempt.name();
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

    Settings best_with(const Knob &knob, size_t size) const
    {
        Settings settings = best_;
        settings[knob.name] = size_as_setting(size);
        return settings;
    }

    /// A single distance that is aimed at is waited for, so it counts as in reach.
    Distances in_reach() const
    {
        return aim_.distances == all_distances ? meter_.distances_in_reach() : aim_.distances;
    }

    bool has_time() const { return meter_.seconds_left() > seconds_for_later_; }

    Meter &meter_;
    const Library &library_;
    const Aim &aim_;
    /// What the present knob must leave of the time.
    double seconds_for_later_ = 0;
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
