#include "doctor/checkup.h"

namespace ucxkit::audit {

const RegisteredFinding low_lock_limit_finding(Topic::node, [](Checkup &checkup) {
    const std::optional<Obstacle> limit = lock_limit_below(advised_lockable_bytes, checkup.node);
    if (limit && any_of(checkup.transports, sends_over_adapter)) {
        checkup.report(Severity::warning,
                       limit->reason + ", and UCX asks for " + size_in_words(advised_lockable_bytes),
                       limit->remedy);
    }
});

} // namespace ucxkit::audit
