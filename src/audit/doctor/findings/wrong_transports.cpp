#include "doctor/checkup.h"

namespace ucxkit::audit {

const RegisteredFinding wrong_transports_finding(Topic::settings, [](Checkup &checkup) {
    const Choice choice = choice_in(checkup, "UCX_TLS");
    const Strings known = words_for_transports(checkup.vocabulary, checkup.transports);
    for (const std::string &word : choice.words) {
        const std::string bare = replace_all(word.substr(starts_with(word, "\\") ? 1 : 0), ":aux", "");
        const Strings named = transports_named(bare, checkup.vocabulary, checkup.transports);
        const Transport &best = furthest_of(named, checkup.transports);
        if (!has(known, bare)) {
            // After ^, UCX says nothing, and the name may be that of another version.
            const std::string guess = nearest(bare, known);
            checkup.report(
                choice.excludes ? Severity::note : Severity::warning,
                fmt::format("{} names '{}', which is no transport", describe(*choice.setting), word),
                guess.empty() ? "take it out" : "write " + guess);
        } else if (!choice.excludes && !named.empty() && best.is_stopped_before_selection() &&
                   best.obstacle->step) {
            checkup.report(
                Severity::warning,
                fmt::format("{} asks for {}: {}", describe(*choice.setting), word, best.obstacle->reason),
                "take it out, or " + best.obstacle->remedy);
        }
    }
});

} // namespace ucxkit::audit
