#include "doctor/checkup.h"

namespace ucxkit::audit {
namespace {

Strings devices_that_could_work(const Transports &transports)
{
    Strings ready;
    for (const Transport &transport : transports) {
        for (const std::string &device : transport.reached_devices) {
            const bool is_stopped = transport.is_stopped_before_selection() && transport.obstacle->step;
            if (!is_stopped && !has(ready, device)) {
                ready.push_back(device);
            }
        }
    }
    return ready;
}

} // namespace

const RegisteredFinding wrong_devices_finding(Topic::settings, [](Checkup &checkup) {
    const Node &node = checkup.node;
    if (!node.interfaces.value || !node.adapters.value) {
        return;
    }
    Strings all;
    Strings bridges;
    for (const Interface &interface : *node.interfaces.value) {
        all.push_back(interface.name);
        if (interface.is_bridge && interface.is_ready) {
            bridges.push_back(interface.name);
        }
    }
    for (const Adapter &adapter : *node.adapters.value) {
        for (const Port &port : adapter.ports) {
            all.push_back(port.name);
        }
    }
    const Strings ready = devices_that_could_work(checkup.transports);
    const Choice choice = choice_in(checkup, "UCX_NET_DEVICES");
    const bool leaves_some =
        choice.excludes || any_of(ready, [&](const std::string &device) { return choice.names(device); });
    for (const std::string &word : choice.words) {
        if (choice.is_among(word, choice.excludes ? all : ready)) {
            continue;
        }
        const bool exists = choice.is_among(word, all);
        const std::string guess = exists ? "" : nearest(word, ready);
        checkup.report(leaves_some ? Severity::warning : Severity::error,
                       fmt::format("{} names '{}', which {}", describe(*choice.setting), word,
                                   exists ? "UCX cannot use" : "is no device here"),
                       has(bridges, word) ? "set UCX_TCP_BRIDGE_ENABLE=y, since it is a bridge"
                       : !guess.empty()   ? "write " + guess
                       : ready.empty()    ? "unset it"
                                          : "choose from " + join(ready, ","));
    }
});

} // namespace ucxkit::audit
