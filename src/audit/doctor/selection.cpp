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

/// Whether the word stands for the transport, by itself or through an alias.
bool stands_for(const std::string &word, const std::string &name, const Vocabulary &vocabulary)
{
    return word == name || word == "\\" + name || has(value_or(vocabulary.aliases, word, {}), name);
}

void apply_transport_choice(const Situation &situation, const Choice &choice, Transport &transport)
{
    const auto names_it = [&](const std::string &word) {
        return stands_for(word, transport.name, situation.vocabulary);
    };
    transport.is_left_out = choice.setting != nullptr && any_of(choice.words, names_it) == choice.excludes;
    if (transport.is_left_out) {
        transport.stop(left_out_by(
            *choice.setting, choice.excludes ? "remove that setting, or take the transport off its list"
                                             : "remove that setting, or add the transport to its list"));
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
void require_helper_for_connections(const Choice &choice, const Vocabulary &vocabulary,
                                    Transports &transports)
{
    const auto is_helper = [](const std::string &name) {
        const std::string bare = replace_all(name, "\\", "");
        return starts_with(bare, "ud") || starts_with(bare, "dc") || starts_with(bare, "tcp");
    };
    const bool has_helper =
        choice.setting == nullptr || choice.excludes || any_of(choice.words, [&](const std::string &word) {
            return any_of(value_or(vocabulary.aliases, word, {word}), is_helper);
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
    Choice choice{setting, excludes, {}, situation.minor >= 21};
    for (const std::string &word : words) {
        append(choice.words, ends_with(kind, "_with_ranges") ? expand_range(word) : Strings{word});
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
        return word == device || (takes_adapters && starts_with(device, word + ":"));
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
        if (stands_for(word, transport.name, vocabulary)) {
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
    require_helper_for_connections(choice, situation.vocabulary, transports);
}

void require_copy_beside_ipc(Transports &transports)
{
    for (const Transport &copy : transports) {
        for (Transport &other : transports) {
            if (copy.is_left_out && ends_with(copy.name, "_copy") &&
                other.name == replace_all(copy.name, "_copy", "_ipc")) {
                other.stop(Obstacle{Step::selected,
                                    "without " + copy.name +
                                        ", UCX takes a GPU's memory for the host's, and crashes",
                                    "add " + copy.name + " to UCX_TLS"});
            }
        }
    }
}

} // namespace ucxkit::audit
