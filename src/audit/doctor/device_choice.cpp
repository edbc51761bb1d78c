// UCX_NET_DEVICES
#include "doctor/selection.h"

#include <fmt/format.h>

namespace ucxkit::audit {
namespace {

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

class DeviceChoice {
public:
    explicit DeviceChoice(const Situation &situation) : choice_(choice_in(situation, "UCX_NET_DEVICES"))
    {
        // Ranges came together with an adapter's name for all its ports.
        const Variable *variable = situation.vocabulary.find("UCX_NET_DEVICES");
        is_lenient_ = variable != nullptr && ends_with(variable->syntax.kind, "_with_ranges");
        for (const std::string &word : choice_.words) {
            const Strings more = is_lenient_ ? expand_range(word) : Strings{word};
            append(names_, more);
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

} // namespace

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

} // namespace ucxkit::audit
