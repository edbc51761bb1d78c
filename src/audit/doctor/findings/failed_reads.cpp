#include "doctor/checkup.h"

namespace ucxkit::audit {

const RegisteredFinding failed_reads_finding(Topic::node, [](Checkup &checkup) {
    for (const std::string &failure : checkup.node.failures) {
        const std::string remedy = contains(failure, "is larger than the limit")
                                       ? "shorten that file, or move it away"
                                       : "see dmesg for a driver or a file server that is stuck";
        checkup.report(Severity::warning, failure, "what depends on it is unknown; " + remedy);
    }
});

} // namespace ucxkit::audit
