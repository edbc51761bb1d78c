#include "doctor/checkup.h"

namespace ucxkit::audit {

const RegisteredFinding own_namespaces_finding(Topic::node, [](Checkup &checkup) {
    const Rights rights = checkup.node.rights.value.value_or(Rights());
    const bool is_apart = rights.is_in_user_namespace || has(rights.own_namespaces, "pid");
    for (const Transport &transport : checkup.transports) {
        if (is_apart && transport.needs("peer-memory") && !transport.is_blocked()) {
            checkup.report(
                Severity::note,
                fmt::format("the process is in a {} namespace, and {} is not permitted to a peer in another",
                            rights.is_in_user_namespace ? "user" : "pid", transport.name),
                "start a node's ranks in one container (Apptainer: --sharens), or set UCX_TLS=^" +
                    transport.name);
        }
    }
    if (has(rights.own_namespaces, "ipc")) {
        checkup.report(Severity::note,
                       "the process is in an IPC namespace, and shares no memory with a peer in another",
                       "start the containers with --ipc host");
    }
});

} // namespace ucxkit::audit
