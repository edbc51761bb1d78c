#include "survey.h"

#include <fmt/format.h>

namespace tune {
namespace {

constexpr size_t survey_rounds = 8;
/// What the survey of another distance and a trial take. To wait beyond that only robs the next knob.
constexpr double seconds_for_trials = 45;

Cells still_to_survey(const Knob &knob, const Survey &survey, const Distances &distances)
{
    Cells cells;
    for (const Cell &cell : all_cells(distances)) {
        if (cell.size < knob.most && rounds_of(survey.as_is, cell) < survey_rounds) {
            cells.push_back(cell);
        }
    }
    return cells;
}

void extend(const Turn &turn, const Knob &knob, Survey &survey, const std::vector<Settings> &contestants)
{
    while (turn.has_time()) {
        const Cells cells = still_to_survey(knob, survey, turn.in_reach());
        if (cells.empty()) {
            return;
        }
        const std::vector<Times> times = turn.meter.measure(contestants, cells);
        add_round(survey.as_is, times[0]);
        add_round(survey.lowest, times[1]);
        add_round(survey.highest, times[2]);
    }
}

/// Returns whether one that the survey lacks has come within reach.
bool await_other_distance(const Turn &turn, const Knob &knob, const Survey &survey)
{
    while (turn.has_time(seconds_for_trials)) {
        if (!still_to_survey(knob, survey, turn.in_reach()).empty()) {
            return true;
        }
        turn.meter.await_move();
    }
    return false;
}

} // namespace

Survey take_survey(const Turn &turn, const Knob &knob, const std::vector<Settings> &contestants)
{
    turn.meter.announce(fmt::format("surveying {}", knob.name));
    Survey survey;
    const auto is_worth_waiting = [&] {
        return lacks_a_distance(turn, knob, survey) &&
               !promising_thresholds(usable_part(survey, turn.wanted), knob.least, knob.most).empty();
    };
    do {
        extend(turn, knob, survey, contestants);
    } while (is_worth_waiting() && await_other_distance(turn, knob, survey));
    return usable_part(survey, turn.wanted);
}

bool lacks_a_distance(const Turn &turn, const Knob &knob, const Survey &survey)
{
    return knob.kind == Knob::Kind::threshold_by_distance && turn.wanted == all_distances &&
           turn.meter.can_cores_move() && !still_to_survey(knob, survey, all_distances).empty();
}

std::string why_none_is_tried(const Knob &knob, const Survey &survey, const Library &library)
{
    const Distances seen = distances_in(survey.as_is);
    for (const Distance distance : seen) {
        const Survey part = usable_part(survey, {distance});
        const std::vector<size_t> promising = promising_thresholds(part, knob.least, knob.most);
        if (promising.empty()) {
            continue;
        }
        const size_t best = promising.front();
        const Rounds everywhere = forecast(survey, best);
        const Cells losing = losing_cells(everywhere);
        const std::string harm = losing.empty() ? "may do harm when this virtual machine's cores move"
                                                : describe_loss(everywhere, losing.front());
        return fmt::format("{}={} promises to make {}, but {}. ", knob.name, knob.spell(best, library),
                           describe_best_gain(forecast(part, best)), harm) +
               fmt::format("To tune for {0} cores alone, give --distance {0}.", name_of(distance));
    }
    return fmt::format("No other {} promises a gain without a loss {}.", knob.name, describe(seen));
}

} // namespace tune
