#include "doctor/selection.h"

#include "facts/values.h"

#include <fmt/format.h>

namespace ucxkit::audit {
namespace {

constexpr const char *auxiliary_mark = ":aux";
/// UCS_CONFIG_ARRAY_MAX: UCX ignores the rest of a list.
constexpr size_t most_list_items = 128;
/// Each word of a list may have a finding that quotes all of it.
constexpr size_t longest_quoted_value = 1000;

void apply_module_choice(const Situation &situation, Transport &transport)
{
    if (has(situation.delivery.unselected, transport.stem)) {
        const std::string names = replace_all(transport.stem.substr(transport.stem.find('_') + 1), "_", ",");
        transport.stop(
            left_out_by(*situation.settings.find("UCX_MODULES"), "unset it, or let it take " + names));
    }
}

enum class Use { none, auxiliary, full };

/// How the words name the transport: by itself, or through an alias.
Use use_named_by(const Strings &words, const std::string &name, const Vocabulary &vocabulary)
{
    const auto use_of = [&](const std::string &word) {
        return has(words, word) ? Use::full : has(words, word + auxiliary_mark) ? Use::auxiliary : Use::none;
    };
    Use use = std::max(use_of(name), use_of("\\" + name));
    for (const auto &[alias, members] : vocabulary.aliases) {
        const Use in_alias = has(members, name)                    ? Use::full
                             : has(members, name + auxiliary_mark) ? Use::auxiliary
                                                                   : Use::none;
        use = std::max(use, std::min(in_alias, use_of(alias)));
    }
    return use;
}

Use use_under(const Choice &choice, const std::string &name, const Situation &situation)
{
    const Vocabulary &vocabulary = situation.vocabulary;
    const Use named = use_named_by(choice.words, name, vocabulary);
    if (!choice.excludes) {
        return named;
    }
    if (situation.minor < 15) {
        return named == Use::none ? Use::full : Use::none;
    }
    // Since then, an alias excludes only its main members, and those may still set up connections
    // unless NAME:aux is excluded too.
    if (named != Use::full) {
        return Use::full;
    }
    Strings marked;
    std::copy_if(choice.words.begin(), choice.words.end(), std::back_inserter(marked),
                 [](const std::string &word) { return ends_with(word, auxiliary_mark); });
    const bool can_help =
        std::any_of(vocabulary.aliases.begin(), vocabulary.aliases.end(),
                    [&](const auto &alias) { return has(alias.second, name + auxiliary_mark); });
    return can_help && use_named_by(marked, name, vocabulary) == Use::none ? Use::auxiliary : Use::none;
}

void apply_transport_choice(const Situation &situation, const Choice &choice, Transport &transport)
{
    const Use use = choice.setting == nullptr ? Use::full : use_under(choice, transport.name, situation);
    transport.is_left_out = use != Use::full;
    if (use == Use::auxiliary && !transport.is_blocked()) {
        transport.is_auxiliary = true;
        transport.stop(Obstacle{Step::selected,
                                describe(*choice.setting) + " leaves it only the setting up of connections",
                                "name it there to send data over it"});
    } else if (use == Use::none) {
        transport.stop(left_out_by(*choice.setting, choice.excludes ? "unset it, or shorten its list"
                                                                    : "unset it, or add to its list"));
    }
}

Findings check_transport_names(const Situation &situation, const Choice &choice, const Transports &transports)
{
    Findings findings;
    Strings known;
    for (const auto &alias : situation.vocabulary.aliases) {
        known.push_back(alias.first);
    }
    for (const Transport &transport : transports) {
        known.push_back(transport.name);
    }
    for (const std::string &word : choice.words) {
        const std::string bare =
            replace_all(word.substr(starts_with(word, "\\") ? 1 : 0), auxiliary_mark, "");
        const Strings named = transports_named(bare, situation.vocabulary, transports);
        const Transport *furthest = nullptr;
        for (const Transport &transport : transports) {
            const auto progress = [](const Transport &each) {
                return each.is_blocked() ? each.obstacle->step : Step::selected;
            };
            if (has(named, transport.name) &&
                (furthest == nullptr || progress(transport) > progress(*furthest))) {
                furthest = &transport;
            }
        }
        if (!has(known, bare)) {
            const std::string guess = nearest(bare, known);
            findings.push_back(
                {"settings", Severity::error,
                 fmt::format("{} names '{}', which is no transport", describe(*choice.setting), word),
                 guess.empty() ? "take it out" : "write " + guess});
        } else if (!choice.excludes && furthest != nullptr && furthest->is_blocked() &&
                   furthest->obstacle->step != Step::selected) {
            findings.push_back({"settings", Severity::warning,
                                fmt::format("{} asks for {}: {}", describe(*choice.setting), word,
                                            furthest->obstacle->reason),
                                "take it out, or " + furthest->obstacle->remedy});
        }
    }
    return findings;
}

void apply_hiding(const Environment &environment, Transport &transport)
{
    const std::string name = transport.entry == nullptr ? "" : transport.entry->node.hidden_by;
    if (!name.empty() && environment.count(name) != 0 &&
        has(Strings{"", "-1", "NoDevFiles"}, environment.at(name))) {
        transport.stop(Obstacle{Step::selected, name + "=" + environment.at(name) + " hides every device",
                                "unset it, or ask the scheduler for a device"});
    }
}

/// Two reliable connections find each other through a transport that needs no connection.
void require_helper_for_connections(Transports &transports)
{
    const bool has_helper = std::any_of(transports.begin(), transports.end(), [](const Transport &transport) {
        const bool can_help = starts_with(transport.name, "ud_") || starts_with(transport.name, "dc_") ||
                              transport.name == "tcp";
        return can_help && (transport.is_auxiliary || !transport.is_blocked());
    });
    for (Transport &transport : transports) {
        if (!has_helper && starts_with(transport.name, "rc_")) {
            transport.stop(Obstacle{Step::selected, "it cannot connect without ud or tcp beside it",
                                    "write rc in UCX_TLS, which brings ud along"});
        }
    }
}

} // namespace

Choice choice_in(const Situation &situation, const std::string &name)
{
    const Setting *setting = situation.settings.find(name);
    const Variable *variable = situation.vocabulary.find(name);
    if (setting == nullptr) {
        return {};
    }
    const bool may_exclude = variable == nullptr || starts_with(variable->syntax.kind, "allow_list");
    const bool excludes = may_exclude && starts_with(setting->value, "^");
    Strings words = items_of(setting->value.substr(excludes ? 1 : 0));
    words.resize(std::min(words.size(), most_list_items));
    const bool is_all = may_exclude ? words == Strings{"all"} : has(words, "all");
    return is_all ? Choice() : Choice{setting, excludes, words};
}

Obstacle left_out_by(const Setting &setting, const std::string &remedy)
{
    return {Step::selected, describe(setting) + " leaves it out", remedy};
}

std::string describe(const Setting &setting)
{
    return fmt::format("{}={}{} ({})", setting.name, setting.value.substr(0, longest_quoted_value),
                       setting.value.size() > longest_quoted_value ? "..." : "", setting.origin);
}

Strings transports_named(const std::string &word, const Vocabulary &vocabulary, const Transports &transports)
{
    Strings names;
    for (const Transport &transport : transports) {
        if (use_named_by({word}, transport.name, vocabulary) == Use::full) {
            names.push_back(transport.name);
        }
    }
    return names;
}

Findings apply_selection(const Situation &situation, Transports &transports)
{
    const Choice choice = choice_in(situation, "UCX_TLS");
    for (Transport &transport : transports) {
        apply_module_choice(situation, transport);
        apply_hiding(situation.subject.environment, transport);
        if (transport.carries_data()) {
            apply_transport_choice(situation, choice, transport);
        }
    }
    Findings findings = check_transport_names(situation, choice, transports);
    append(findings, apply_device_choice(situation, transports));
    require_helper_for_connections(transports);
    return findings;
}

} // namespace ucxkit::audit
