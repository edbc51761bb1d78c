#include "doctor/checkup.h"

namespace ucxkit::audit {

/// The peer of a trial is on this node, so it is reached all the same.
const RegisteredFinding only_loopback_finding(Topic::node, [](Checkup &checkup) {
    const auto has_only_loopback = [](const Transport &each) {
        return !each.obstacle && each.devices == Strings{"lo"};
    };
    if (checkup.trial && any_of(checkup.transports, has_only_loopback) &&
        none_of(checkup.transports, sends_over_adapter)) {
        checkup.report(Severity::note, "tcp has only the loopback interface, so no other node can be reached",
                       "bring an interface up, and let UCX_NET_DEVICES take it");
    }
});

} // namespace ucxkit::audit
