#include "doctor/checkup.h"

namespace ucxkit::audit {

const RegisteredFinding own_namespaces_finding(Topic::node, [](Checkup &checkup) {
    const Rights rights = checkup.node.rights.value.value_or(Rights());
    const bool is_apart = rights.is_in_user_namespace || has(rights.own_namespaces, "pid");
    Strings names;
    Strings remedies;
    for (const Transport &transport : checkup.transports) {
        if (transport.needs("peer-memory") && !transport.is_blocked()) {
            names.push_back(transport.name);
            remedies.push_back("UCX_TLS=^" + transport.name);
        } else if (transport.name == "posix" && !transport.is_blocked() &&
                   !checkup.is_off("UCX_POSIX_USE_PROC_LINK")) {
            names.push_back(transport.name);
            remedies.emplace_back("UCX_POSIX_USE_PROC_LINK=n");
        }
    }
    if (is_apart && !names.empty()) {
        checkup.report(
            Severity::note,
            fmt::format("the process is in a {} namespace, and a peer in another is not permitted {}",
                        rights.is_in_user_namespace ? "user" : "pid", join(names, " or ")),
            "start a node's ranks in one container (Apptainer: --sharens), or set " +
                join(remedies, " and "));
    }
    if (has(rights.own_namespaces, "ipc")) {
        checkup.report(Severity::note,
                       "the process is in an IPC namespace, and shares no memory with a peer in another",
                       "start the containers with --ipc host");
    }
});

} // namespace ucxkit::audit
