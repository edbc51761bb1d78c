#include "doctor/checkup.h"

namespace ucxkit::audit {

/// A port of the other link layer is more likely a spare than a lost rail.
const RegisteredFinding dead_ports_finding(Topic::node, [](Checkup &checkup) {
    std::vector<Port> working;
    std::vector<Port> others;
    for (const Adapter &adapter : checkup.node.adapters.value.value_or(std::vector<Adapter>())) {
        for (const Port &port : adapter.ports) {
            const auto uses_it = [&](const Transport &each) {
                return !each.obstacle && has(each.devices, port.name);
            };
            (any_of(checkup.transports, uses_it) ? working : others).push_back(port);
        }
    }
    const Choice choice = choice_in(checkup, "UCX_NET_DEVICES");
    for (const Port &port : others) {
        const bool is_rail =
            any_of(working, [&](const Port &each) { return each.is_ethernet == port.is_ethernet; });
        const bool is_wanted = choice.setting == nullptr || choice.names(port.name) != choice.excludes;
        if (const auto obstacle = is_rail && is_wanted ? obstacle_of(checkup, port) : std::nullopt) {
            checkup.report(Severity::warning, obstacle->reason + ", while other ports work",
                           obstacle->remedy + "; if it is a spare, list the others in UCX_NET_DEVICES");
        }
    }
});

} // namespace ucxkit::audit
