// docs/tune.md describes this output.
#include "tune/report.h"

#include <nlohmann/json.hpp>

namespace ucxkit::tune {
namespace {

using Json = nlohmann::json;

Json or_null(const std::string &text)
{
    return text.empty() ? Json() : Json(text);
}

Json times_of(const Outcome &outcome)
{
    constexpr std::array borders = {"none", "cache", "numa", "socket"};
    Json times = Json::array();
    for (const auto &[cell, before] : outcome.before) {
        const bool compares = !outcome.after.empty();
        times.push_back({{"pattern", name_of(cell.pattern)},
                         {"size", cell.size},
                         {"distance", cell.distance == Distance::near ? "near" : "far"},
                         {"border", borders.at(static_cast<size_t>(cell.distance))},
                         {"rounds", before.size()},
                         {"before_ns", median_of(before)},
                         {"after_ns", compares ? Json(median_of(outcome.after.at(cell))) : Json()},
                         {"speed", compares ? Json(speed_of(outcome.before, outcome.after, cell)) : Json()}});
    }
    return times;
}

Json job_of(const Job &job, const Outcome &outcome)
{
    const auto typical = [&](const Samples &samples) {
        return samples.empty() ? Json() : Json(cost_or_metric(job, median_of(samples.at(whole_job))));
    };
    const bool compares = !outcome.after.empty();
    return {{"command", job.command},
            {"metric", or_null(job.metric)},
            {"rounds", outcome.before.empty() ? 0 : outcome.before.at(whole_job).size()},
            {"before", typical(outcome.before)},
            {"after", typical(outcome.after)},
            {"speed", compares ? Json(speed_of(outcome.before, outcome.after, whole_job)) : Json()}};
}

Json list_of(const std::vector<Entry> &entries)
{
    Json list = Json::array();
    for (const Entry &entry : entries) {
        list.push_back({{"name", entry.name},
                        {"value", entry.value},
                        {"line", entry.line},
                        {"harm", or_null(harm_of(entry))}});
    }
    return list;
}

} // namespace

std::string as_json(const Report &report)
{
    constexpr std::array answers = {"proposed", "right",          "needs-distance", "noisy",
                                    "busy",     "wrong-distance", "interrupted"};
    const bool is_job = !report.job.command.empty();
    Json settings = Json::array();
    for (const Proposal &proposal : report.outcome.proposals) {
        settings.push_back({{"name", proposal.name},
                            {"value", proposal.value},
                            {"evidence", proposal.evidence},
                            {"cost", proposal.cost},
                            {"withheld", or_null(proposal.withheld_because)}});
    }
    const Json json = {{"schema", 1},
                       {"library", or_null(report.library.path)},
                       {"version", report.library.version},
                       {"cpu_model", or_null(report.library.cpu_model)},
                       {"cores", report.cores},
                       {"answer", answers.at(static_cast<size_t>(report.outcome.answer))},
                       {"summary", report.outcome.summary},
                       {"settings", settings},
                       {"dropped", report.outcome.dropped},
                       {"output", or_null(report.output)},
                       {"removed", list_of(report.removed)},
                       {"kept", list_of(report.kept)},
                       {"times", is_job ? Json::array() : times_of(report.outcome)},
                       {"job", is_job ? job_of(report.job, report.outcome) : Json()}};
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

} // namespace ucxkit::tune
