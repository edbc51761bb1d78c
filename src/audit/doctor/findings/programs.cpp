// What follows from the program that UCX is in.
#include "checks/check.h"
#include "doctor/checkup.h"

namespace ucxkit::audit {

const RegisteredFinding other_copies_finding(Topic::node, [](Checkup &checkup) {
    for (const Finding &finding :
         judge_copies(loading_of_process(checkup.subject.process, checkup.subject.mapped))) {
        checkup.report(finding.severity, finding.message, finding.remedy);
    }
});

/// UCX's own binding for Java gives the signals back.
const RegisteredFinding signals_under_jvm_finding(Topic::node, [](Checkup &checkup) {
    const bool takes_signal =
        contains(checkup.value_of("UCX_ERROR_SIGNALS"), "SEGV") && !checkup.is_off("UCX_HANDLE_ERRORS");
    if (takes_signal && checkup.subject.has_file("libjvm.so") && !checkup.subject.has_file("libjucx*")) {
        checkup.report(Severity::warning, "UCX takes over SIGSEGV, which the JVM needs in its normal work",
                       "set UCX_ERROR_SIGNALS to nothing");
    }
});

/// If UCX was started, its paths tell instead.
const RegisteredFinding nixl_without_shared_memory_finding(Topic::node, [](Checkup &checkup) {
    if (!checkup.trial && checkup.subject.is_nixl() && checkup.is_off("UCX_MM_ERROR_HANDLING") &&
        none_of(checkup.transports, sends_over_adapter)) {
        checkup.report(Severity::warning,
                       "NIXL asks for peer error handling, so UCX leaves shared memory out",
                       "set UCX_MM_ERROR_HANDLING=y");
    }
});

} // namespace ucxkit::audit
