#include "checks/check.h"

namespace ucxkit::audit {

const RegisteredCheck threads_check("threads", [](Check &check) {
    const Fact<bool> &multi = check.facts.switches.multi_thread;
    const std::string &wanted = check.demands.threads;
    if (!multi.value) {
        return wanted.empty() ? check.skip(multi.evidence) : check.cannot_judge(multi.evidence);
    }
    if (*multi.value && wanted == "single") {
        check.error("multi-threading is on", "rebuild without --enable-mt");
    } else if (!*multi.value && wanted != "single") {
        check.report(wanted.empty() ? Severity::note : Severity::error,
                     "multi-threading is off, so Open MPI refuses MPI_THREAD_MULTIPLE",
                     "rebuild with --enable-mt");
    }
});

} // namespace ucxkit::audit
