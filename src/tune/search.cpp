#include "search.h"

#include "threshold.h"

#include <algorithm>
#include <fmt/format.h>

namespace tune {
namespace {

constexpr size_t least_survey_rounds = 5;
/// A machine can keep an unusual state for some seconds, in which all rounds agree.
constexpr double least_survey_seconds = 18;
constexpr double least_trial_seconds = 12;
/// Far more than any cell needs that can be settled at all.
constexpr size_t most_rounds = 300;

void add_round(Samples &samples, const Times &times)
{
    for (const auto &[cell, time] : times) {
        samples[cell].push_back(time);
    }
}

std::string evidence_in(const Rounds &rounds)
{
    const auto gain_at = [&](const Cell &cell) { return speed_of(rounds.best, rounds.candidate, cell); };
    const Cells cells = all_cells();
    const Cell best = *std::max_element(cells.begin(), cells.end(), [&](const Cell &a, const Cell &b) {
        return gain_at(a).low < gain_at(b).low;
    });
    return fmt::format("It makes {} {:.1f} times as fast, and nothing more than 5% slower.", describe(best),
                       gain_at(best).typical);
}

class Search {
public:
    Search(Meter &meter, const Library &library, bool single_node)
        : meter_(meter), library_(library), single_node_(single_node)
    {
    }

    Outcome run()
    {
        for (const Knob &knob : all_knobs()) {
            seconds_for_later_ = meter_.seconds_left() * (1 - knob.share_of_time);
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
        if (!knob.is_threshold) {
            for (size_t size = knob.least; size <= knob.most; size *= 2) {
                confirm(knob, size);
            }
            return;
        }
        std::vector<size_t> promising = survey(knob);
        while (!promising.empty()) {
            const size_t threshold = promising.front();
            const Verdict verdict = confirm(knob, threshold);
            if (verdict.kind != Verdict::Kind::loses) {
                return;
            }
            promising = left_after(threshold, verdict.cells, promising);
        }
    }

    /// A few rounds with each of the two protocols, to pick the thresholds that are worth a trial.
    std::vector<size_t> survey(const Knob &knob)
    {
        meter_.announce(fmt::format("surveying {}", knob.name));
        Cells cells = all_cells();
        cells.erase(std::remove_if(cells.begin(), cells.end(),
                                   [&](const Cell &cell) { return cell.size >= knob.most; }),
                    cells.end());
        Survey survey;
        const double end = meter_.seconds_left() - least_survey_seconds;
        for (size_t round = 1; (round <= least_survey_rounds || meter_.seconds_left() > end) && has_time();
             round++) {
            const std::vector<Times> times =
                meter_.measure({best_, best_with(knob, knob.least), best_with(knob, knob.most)}, cells);
            add_round(survey.as_is, times[0]);
            add_round(survey.lowest, times[1]);
            add_round(survey.highest, times[2]);
            if (round == least_survey_rounds && promising_thresholds(survey, knob.least, knob.most).empty()) {
                break;
            }
        }
        if (survey.as_is.empty()) {
            give_up(fmt::format("There was no time to try {}.", knob.name));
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
        if (promising.empty()) {
            outcome_.dropped.push_back(fmt::format("No other {} promises a gain.", knob.name));
        }
        return promising;
    }

    /// Rounds of its own, since those that picked it would flatter it.
    Verdict confirm(const Knob &knob, size_t size)
    {
        const std::string trial = fmt::format("{}={}", knob.name, knob.spell(size, library_));
        meter_.announce("trying " + trial);
        std::vector<Settings> contestants{best_with(knob, size), best_};
        if (!best_.empty()) {
            contestants.emplace_back();
        }
        Rounds rounds;
        Verdict verdict{Verdict::Kind::open, all_cells()};
        const double earliest_end = meter_.seconds_left() - least_trial_seconds;
        for (size_t round = 0; verdict.kind == Verdict::Kind::open && round < most_rounds && has_time();
             round++) {
            const std::vector<Times> times = meter_.measure(contestants, verdict.cells);
            add_round(rounds.candidate, times[0]);
            add_round(rounds.best, times[1]);
            add_round(rounds.present, times.back());
            if (meter_.seconds_left() <= earliest_end || !has_time()) {
                verdict = judge(rounds, knob.least_gain);
            }
        }
        if (verdict.kind == Verdict::Kind::wins) {
            accept(knob, size, rounds);
        } else {
            reject(trial, verdict, rounds);
        }
        return verdict;
    }

    void accept(const Knob &knob, size_t size, const Rounds &rounds)
    {
        outcome_.proposals.push_back({knob.name, knob.spell(size, library_), evidence_in(rounds),
                                      knob.cost(size), reason_to_withhold(knob)});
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
            const Cell worst = verdict.cells.front();
            const double speed = speed_of(rounds.present, rounds.candidate, worst).typical;
            outcome_.dropped.push_back(
                fmt::format("{} leaves {} with {:.2f} of its speed.", trial, describe(worst), speed));
        } else if (verdict.kind == Verdict::Kind::gains_nothing) {
            outcome_.dropped.push_back(trial + " gains nothing beyond the noise.");
        } else if (verdict.cells.size() == all_cells().size()) {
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

    bool has_time() const { return meter_.seconds_left() > seconds_for_later_; }

    Meter &meter_;
    const Library &library_;
    bool single_node_;
    double seconds_for_later_ = 0;
    Settings best_;
    Outcome outcome_;
};

} // namespace

Outcome search(Meter &meter, const Library &library, bool single_node)
{
    try {
        return Search(meter, library, single_node).run();
    } catch (const TooBusy &) {
        // What had won by then may have won in the shadow of the same load.
        Outcome outcome;
        outcome.answer = Outcome::Answer::too_busy;
        return outcome;
    }
}

} // namespace tune
