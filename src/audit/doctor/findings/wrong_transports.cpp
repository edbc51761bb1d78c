#include "doctor/checkup.h"

namespace ucxkit::audit {
namespace {

/// Of the transports that a word stands for, the one that gets furthest; null if there is none.
const Transport *best_named_by(const std::string &word, const Checkup &checkup)
{
    const Strings named = transports_named(word, checkup.vocabulary, checkup.transports);
    const auto progress = [](const Transport &each) {
        return each.is_blocked() ? each.obstacle->step : Step::selected;
    };
    const Transport *best = nullptr;
    for (const Transport &transport : checkup.transports) {
        if (has(named, transport.name) && (best == nullptr || progress(transport) > progress(*best))) {
            best = &transport;
        }
    }
    return best;
}

} // namespace

const RegisteredFinding wrong_transports_finding(Topic::settings, [](Checkup &checkup) {
    const Choice choice = choice_in(checkup, "UCX_TLS");
    const Strings known = words_for_transports(checkup.vocabulary, checkup.transports);
    for (const std::string &word : choice.words) {
        const std::string bare =
            replace_all(word.substr(starts_with(word, "\\") ? 1 : 0), auxiliary_mark, "");
        const Transport *best = best_named_by(bare, checkup);
        if (!has(known, bare)) {
            const std::string guess = nearest(bare, known);
            checkup.report(
                Severity::error,
                fmt::format("{} names '{}', which is no transport", describe(*choice.setting), word),
                guess.empty() ? "take it out" : "write " + guess);
        } else if (!choice.excludes && best != nullptr && best->is_stopped_before_selection()) {
            checkup.report(
                Severity::warning,
                fmt::format("{} asks for {}: {}", describe(*choice.setting), word, best->obstacle->reason),
                "take it out, or " + best->obstacle->remedy);
        }
    }
});

} // namespace ucxkit::audit
