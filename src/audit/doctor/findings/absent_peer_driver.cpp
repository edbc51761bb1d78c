#include "doctor/checkup.h"

namespace ucxkit::audit {

const RegisteredFinding absent_peer_driver_finding(Topic::node, [](Checkup &checkup) {
    const Strings present = checkup.node.drivers.value.value_or(Drivers()).present;
    for (const known::ModuleEntry &entry : known::module_entries) {
        const auto uses_entry = [&](const Transport &each) { return each.entry == &entry && !each.obstacle; };
        const auto is_present = [&](const std::string &path) { return has(present, path); };
        if (!entry.peer_drivers.empty() && none_of(entry.peer_drivers, is_present) &&
            any_of(checkup.transports, uses_entry) && any_of(checkup.transports, sends_over_adapter)) {
            checkup.report(Severity::note,
                           "no peer memory driver is loaded, so the adapter reaches " + entry.name +
                               " memory only if dmabuf works",
                           "modprobe " + base_name(entry.peer_drivers.front()));
        }
    }
});

} // namespace ucxkit::audit
