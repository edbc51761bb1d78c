#include "tune/survey.h"

#include "common/sizes.h"

#include <fmt/format.h>

namespace ucxkit::tune {
namespace {

constexpr size_t survey_rounds = 8;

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

std::string advice_for(Distance distance)
{
    return fmt::format("To tune for {0} cores alone, give --distance {0}.", name_of(distance));
}

} // namespace

Survey take_survey(const Turn &turn, const Knob &knob, const std::vector<Settings> &candidates)
{
    turn.meter.announce(fmt::format("surveying {}", knob.name));
    Survey survey;
    while (turn.has_time()) {
        const Cells cells = still_to_survey(knob, survey, turn.in_reach());
        if (cells.empty()) {
            break;
        }
        const std::vector<Times> times = turn.meter.measure(candidates, cells);
        add_round(survey.as_is, times[0]);
        add_round(survey.lowest, times[1]);
        add_round(survey.highest, times[2]);
    }
    return usable_part(survey, turn.wanted);
}

bool lacks_a_distance(const Turn &turn, const Knob &knob)
{
    return knob.kind == Knob::Kind::threshold_by_distance && turn.wanted == all_distances &&
           turn.meter.can_cores_move() && turn.in_reach() != all_distances;
}

std::string what_a_distance_offers(const Turn &turn, const Knob &knob, const Survey &survey)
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
        return fmt::format("{}={} promises to make {}, but {}. {}", knob.name, size_as_setting(best),
                           describe_best_gain(forecast(part, best)), harm, advice_for(distance));
    }
    // Some hosts have no far cores, but all have near ones.
    if (lacks_a_distance(turn, knob) && seen.count(Distance::near) == 0) {
        return fmt::format("This virtual machine's cores were far while {} was surveyed. {}", knob.name,
                           advice_for(Distance::near));
    }
    return "";
}

} // namespace ucxkit::tune
