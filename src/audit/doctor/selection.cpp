#include "doctor/selection.h"

#include "facts/vocabulary.h"

#include <fmt/format.h>

namespace ucxkit::audit {
namespace {

/// UCS_CONFIG_ARRAY_MAX: UCX ignores the rest of a list.
constexpr size_t most_list_items = 128;
/// Each word of a list may have a finding that quotes all of it.
constexpr size_t longest_quoted_value = 1000;

Obstacle left_out_by(const Setting &setting, const std::string &remedy)
{
    return {Step::selected, describe(setting) + " leaves it out", remedy};
}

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
    const bool can_help = any_of(vocabulary.aliases,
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
        transport.stop(left_out_by(*choice.setting, choice.excludes
                                                        ? "remove that setting, or take them off its list"
                                                        : "remove that setting, or add them to its list"));
    }
}

/// "a[1-3]b" is a1b, a2b and a3b.
Strings expand_range(const std::string &word)
{
    const size_t open = word.find('[');
    const size_t close = word.find(']', open);
    const Strings ends =
        close == std::string::npos ? Strings() : split(word.substr(open + 1, close - open - 1), '-');
    if (ends.size() != 2 || !matches("[0-9]*", ends[0]) || !matches("[0-9]*", ends[1])) {
        return {word};
    }
    Strings words;
    for (unsigned long i = strtoul(ends[0].c_str(), nullptr, 10);
         i <= strtoul(ends[1].c_str(), nullptr, 10) && words.size() < most_list_items; i++) {
        words.push_back(word.substr(0, open) + std::to_string(i) + word.substr(close + 1));
    }
    return words;
}

void apply_device_choice(const Choice &choice, Transport &transport)
{
    if (choice.setting == nullptr || transport.devices.empty()) {
        return;
    }
    Strings &devices = transport.devices;
    const auto is_left_out = [&](const std::string &device) {
        return choice.names(device) == choice.excludes;
    };
    devices.erase(std::remove_if(devices.begin(), devices.end(), is_left_out), devices.end());
    if (devices.empty()) {
        transport.is_auxiliary = false;
        transport.stop(
            left_out_by(*choice.setting, "unset it, or let it take " + join(transport.reached_devices, ",")));
    }
}

void apply_hiding(const Environment &environment, Transport &transport)
{
    const std::string name = transport.entry == nullptr ? "" : transport.entry->hidden_by;
    if (!name.empty() && environment.count(name) != 0 &&
        has(Strings{"", "-1", "NoDevFiles"}, environment.at(name))) {
        transport.stop(Obstacle{Step::selected, name + "=" + environment.at(name) + " hides every device",
                                "unset it, or ask the scheduler for a device"});
    }
}

/// Two reliable connections find each other through a transport that needs no connection.
void require_helper_for_connections(Transports &transports)
{
    const bool has_helper = any_of(transports, [](const Transport &transport) {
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
    if (setting == nullptr) {
        return {};
    }
    const Variable *variable = situation.vocabulary.find(name);
    const std::string kind = variable == nullptr ? "allow_list" : variable->syntax.kind;
    const bool may_exclude = starts_with(kind, "allow_list");
    const bool excludes = may_exclude && starts_with(setting->value, "^");
    Strings words = items_of(setting->value.substr(excludes ? 1 : 0));
    words.resize(std::min(words.size(), most_list_items));
    if (may_exclude ? words == Strings{"all"} : has(words, "all")) {
        return {};
    }
    // Ranges and the names of adapters came together.
    Choice choice{setting, excludes, {}, ends_with(kind, "_with_ranges")};
    for (const std::string &word : words) {
        append(choice.words, choice.is_lenient ? expand_range(word) : Strings{word});
    }
    return choice;
}

bool Choice::names(const std::string &device) const
{
    return any_of(words, [&](const std::string &word) { return is_among(word, {device}); });
}

bool Choice::is_among(const std::string &word, const Strings &devices) const
{
    return any_of(devices, [&](const std::string &device) {
        return word == device || (is_lenient && starts_with(device, word + ":"));
    });
}

Strings words_for_transports(const Vocabulary &vocabulary, const Transports &transports)
{
    Strings known;
    for (const auto &alias : vocabulary.aliases) {
        known.push_back(alias.first);
    }
    append(known, names_of(transports));
    return known;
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

void apply_selection(const Situation &situation, Transports &transports)
{
    const Choice choice = choice_in(situation, "UCX_TLS");
    const Choice devices = choice_in(situation, "UCX_NET_DEVICES");
    for (Transport &transport : transports) {
        apply_module_choice(situation, transport);
        apply_hiding(situation.subject.environment, transport);
        if (transport.carries_data()) {
            apply_transport_choice(situation, choice, transport);
            apply_device_choice(devices, transport);
        }
    }
    require_helper_for_connections(transports);
}

} // namespace ucxkit::audit
