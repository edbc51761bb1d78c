// Which obstacles are faults.
#include "common/error.h"
#include "doctor/selection.h"

#include <fmt/format.h>

namespace ucxkit::audit {
namespace {

/// Whether some transport of that module, or of one for a kind of its adapters, still reaches the hardware.
bool reaches_hardware_of(const known::ModuleEntry &entry, const Transports &transports)
{
    return any_of(transports, [&](const Transport &other) {
        const bool shares_adapters =
            entry.node_needs == "adapter" && other.entry != nullptr && has(other.entry->needs, entry.name);
        const bool is_kin = other.entry == &entry || shares_adapters;
        return is_kin && other.carries_data() && !other.is_blocked();
    });
}

/// Nothing if the obstacle is no fault.
std::optional<Severity> severity_of(const Transport &transport, const Obstacle &obstacle,
                                    const Diagnosis &diagnosis)
{
    if (!obstacle.is_certain || !transport.has_hardware) {
        return std::nullopt;
    }
    if (transport.is_for_hardware()) {
        const bool is_reached = reaches_hardware_of(*transport.entry, diagnosis.transports);
        if (obstacle.step == Step::selected) {
            return is_reached ? std::nullopt : std::optional(Severity::warning);
        }
        return is_reached ? Severity::warning : Severity::error;
    }
    if (obstacle.step == Step::selected || transport.is_left_out) {
        return std::nullopt;
    }
    // UCX may pick it all the same, and then hang or crash.
    return transport.name == "posix" && !diagnosis.paths ? Severity::error : Severity::warning;
}

/// Under --need, an adapter or a GPU that it does not ask for cannot fail the job.
bool is_beside_the_point(const Transport &transport, const Needs &needs, const Transports &transports)
{
    const auto is_needed_kin = [&](const Transport &other) {
        const bool share_adapters = transport.needs("adapter") && other.needs("adapter");
        return may_be_needed(other, needs) && (other.entry == transport.entry || share_adapters);
    };
    return (transport.is_for_hardware() || transport.needs("adapter")) && none_of(transports, is_needed_kin);
}

/// One finding for all with that obstacle, of those that are `wanted` or that it costs something.
void report(const Obstacle &obstacle, Severity severity, const Strings &wanted, Diagnosis &diagnosis)
{
    Strings names;
    for (Transport &transport : diagnosis.transports) {
        const bool counts = has(wanted, transport.name) || severity_of(transport, obstacle, diagnosis);
        if (transport.obstacle == obstacle && counts && !transport.is_reported) {
            names.push_back(transport.name);
            transport.is_reported = true;
        }
    }
    if (!names.empty()) {
        const std::string step =
            obstacle.step && obstacle.has_details() ? fmt::format(" ({})", failure_at(*obstacle.step)) : "";
        diagnosis.findings.push_back({"transports", severity,
                                      fmt::format("{}{}: {}", join(names, " "), step, obstacle.reason),
                                      obstacle.remedy});
    }
}

} // namespace

const Transport &furthest_of(const Strings &names, const Transports &transports)
{
    const auto progress = [&](const Transport &transport) {
        const std::optional<Step> step = transport.obstacle ? transport.obstacle->step : std::nullopt;
        return std::make_tuple(has(names, transport.name), !transport.obstacle, !transport.is_blocked(),
                               transport.has_hardware, step.value_or(Step::selected));
    };
    return *std::max_element(
        transports.begin(), transports.end(),
        [&](const Transport &a, const Transport &b) { return progress(a) < progress(b); });
}

Needs resolve_needs(const Strings &words, const Vocabulary &vocabulary, const Transports &transports)
{
    Needs needs;
    for (const std::string &typed : words) {
        const std::string word = lower(std::string(trim(typed)));
        Strings &names = needs[word] = transports_named(word, vocabulary, transports);
        const bool is_ucx_word = !names.empty();
        for (const Transport &transport : transports) {
            // The first word of a name also serves where UCX's aliases cannot be read.
            const bool is_module = transport.entry != nullptr && is_called(*transport.entry, word);
            if (!is_ucx_word && (is_module || starts_with(transport.name, word + "_"))) {
                names.push_back(transport.name);
            }
        }
        if (names.empty()) {
            const std::string guess = nearest(word, words_for_transports(vocabulary, transports));
            throw InputError(
                "--need",
                fmt::format("'{}' is no transport, alias or module; {}", typed,
                            guess.empty() ? "doctor without --need lists the transports" : "write " + guess));
        }
    }
    return needs;
}

void judge_transports(const Needs &needs, Diagnosis &diagnosis)
{
    Transports &transports = diagnosis.transports;
    for (const auto &[word, names] : needs) {
        const Transport &best = furthest_of(names, transports);
        if (best.obstacle && best.obstacle->is_certain) {
            report(*best.obstacle, Severity::error, names, diagnosis);
        } else if (best.obstacle) {
            diagnosis.is_undecided = true;
            diagnosis.findings.push_back(
                {"transports", Severity::warning,
                 fmt::format("cannot tell whether {} is usable: {}", word, best.obstacle->reason),
                 "run doctor on the node itself, and let it start UCX"});
        }
    }
    for (const Severity severity : {Severity::error, Severity::warning}) {
        for (const Transport &transport : transports) {
            if (transport.obstacle && severity_of(transport, *transport.obstacle, diagnosis) == severity) {
                report(*transport.obstacle,
                       is_beside_the_point(transport, needs, transports) ? Severity::note : severity, {},
                       diagnosis);
            }
        }
    }
    const bool has_none = all_of(transports, [](const Transport &transport) {
        return transport.is_blocked() || !transport.carries_data();
    });
    if (has_none && !has_at_least(diagnosis.findings, Severity::error)) {
        report(transports.front().obstacle.value_or(Obstacle()), Severity::error, names_of(transports),
               diagnosis);
    }
}

} // namespace ucxkit::audit
