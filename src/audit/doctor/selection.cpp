#include "doctor/selection.h"

#include "facts/values.h"

#include <fmt/format.h>

namespace audit {
namespace {

constexpr const char *auxiliary_mark = ":aux";

/// A list of what to take, or after ^ of what to leave out.
struct Choice {
    /// Null if the variable is not set, or says "all".
    const Setting *setting = nullptr;
    bool excludes = false;
    Strings words;
};

Choice choice_in(const Situation &situation, const std::string &name)
{
    const Setting *setting = situation.settings.find(name);
    const Variable *variable = situation.vocabulary.find(name);
    if (setting == nullptr) {
        return {};
    }
    const bool may_exclude = variable == nullptr || starts_with(variable->syntax.kind, "allow_list");
    const bool excludes = may_exclude && starts_with(setting->value, "^");
    const Strings words = items_of(setting->value.substr(excludes ? 1 : 0));
    const bool is_all = may_exclude ? words == Strings{"all"} : has(words, "all");
    return is_all ? Choice() : Choice{setting, excludes, words};
}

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
    // From 1.15, what is excluded still sets up connections, unless NAME:aux is excluded too.
    if (situation.minor < 15 || named != Use::full) {
        return named == Use::none || situation.minor >= 15 ? Use::full : Use::none;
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

/// "a[1-3]b" is a1b, a2b and a3b.
Strings expand_range(const std::string &word)
{
    constexpr unsigned long most = 128;
    const size_t open = word.find('[');
    const size_t close = word.find(']', open);
    const Strings ends =
        close == std::string::npos ? Strings() : split(word.substr(open + 1, close - open - 1), '-');
    if (ends.size() != 2 || !matches("[0-9]*", ends[0]) || !matches("[0-9]*", ends[1])) {
        return {word};
    }
    Strings words;
    for (unsigned long i = strtoul(ends[0].c_str(), nullptr, 10);
         i <= strtoul(ends[1].c_str(), nullptr, 10) && words.size() < most; i++) {
        words.push_back(word.substr(0, open) + std::to_string(i) + word.substr(close + 1));
    }
    return words;
}

/// UCX_NET_DEVICES, as this UCX reads it.
class DeviceChoice {
public:
    explicit DeviceChoice(const Situation &situation) : choice_(choice_in(situation, "UCX_NET_DEVICES"))
    {
        // Ranges came together with an adapter's name for all its ports.
        const Variable *variable = situation.vocabulary.find("UCX_NET_DEVICES");
        is_lenient_ = variable != nullptr && ends_with(variable->syntax.kind, "_with_ranges");
        for (const std::string &word : choice_.words) {
            const Strings more = is_lenient_ ? expand_range(word) : Strings{word};
            names_.insert(names_.end(), more.begin(), more.end());
        }
    }

    void apply(Transport &transport) const
    {
        if (choice_.setting == nullptr || transport.devices.empty() || !transport.carries_data()) {
            return;
        }
        Strings kept;
        for (const std::string &device : transport.devices) {
            const auto names_it = [&](const std::string &name) { return stands_for(name, device); };
            if (std::any_of(names_.begin(), names_.end(), names_it) != choice_.excludes) {
                kept.push_back(device);
            }
        }
        if (kept.empty()) {
            transport.is_auxiliary = false;
            transport.stop(
                left_out_by(*choice_.setting, "unset it, or let it take " + join(transport.devices, ",")));
        }
        transport.devices = kept;
    }

    /// `ready` are the devices that some transport could use, and `all` those of the node.
    Findings check_names(const Strings &ready, const Strings &all) const
    {
        const auto is_among = [&](const std::string &name, const Strings &devices) {
            return std::any_of(devices.begin(), devices.end(),
                               [&](const std::string &device) { return stands_for(name, device); });
        };
        const bool leaves_some =
            choice_.excludes || std::any_of(names_.begin(), names_.end(),
                                            [&](const std::string &name) { return is_among(name, ready); });
        Findings findings;
        for (const std::string &name : names_) {
            if (is_among(name, choice_.excludes ? all : ready)) {
                continue;
            }
            const std::string guess = is_among(name, all) ? "" : nearest(name, ready);
            findings.push_back({"settings", leaves_some ? Severity::warning : Severity::error,
                                fmt::format("{} names '{}', which {}", describe(*choice_.setting), name,
                                            is_among(name, all) ? "UCX cannot use" : "is no device here"),
                                !guess.empty()  ? "write " + guess
                                : ready.empty() ? "unset it"
                                                : "choose from " + join(ready, ",")});
        }
        return findings;
    }

private:
    bool stands_for(const std::string &name, const std::string &device) const
    {
        return name == device || (is_lenient_ && starts_with(device, name + ":"));
    }

    Choice choice_;
    bool is_lenient_ = false;
    Strings names_;
};

Findings apply_device_choice(const Situation &situation, Transports &transports)
{
    const Node &node = situation.node;
    const DeviceChoice choice(situation);
    Strings ready;
    for (Transport &transport : transports) {
        const bool could_work = !transport.is_blocked() || transport.obstacle->step == Step::selected;
        std::copy_if(transport.devices.begin(), transport.devices.end(), std::back_inserter(ready),
                     [&](const std::string &device) { return could_work && !has(ready, device); });
        choice.apply(transport);
    }
    if (!node.interfaces.value || !node.adapters.value) {
        return {};
    }
    Strings all;
    for (const Interface &interface : *node.interfaces.value) {
        all.push_back(interface.name);
    }
    for (const Adapter &adapter : *node.adapters.value) {
        for (const Port &port : adapter.ports) {
            all.push_back(port.name);
        }
    }
    return choice.check_names(ready, all);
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
            transport.stop(Obstacle{Step::selected, "it cannot connect with neither ud nor tcp beside it",
                                    "write rc in UCX_TLS, which brings ud along"});
        }
    }
}

} // namespace

std::string describe(const Setting &setting)
{
    return fmt::format("{}={} ({})", setting.name, setting.value, setting.origin);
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
    const Findings of_devices = apply_device_choice(situation, transports);
    findings.insert(findings.end(), of_devices.begin(), of_devices.end());
    require_helper_for_connections(transports);
    return findings;
}

} // namespace audit
