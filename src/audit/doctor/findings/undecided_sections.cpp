#include "doctor/checkup.h"

namespace ucxkit::audit {

const RegisteredFinding undecided_sections_finding(Topic::settings, [](Checkup &checkup) {
    const std::vector<Setting> &undecided = checkup.settings.undecided;
    if (checkup.knows_variables() && !undecided.empty()) {
        checkup.report(Severity::note,
                       fmt::format("{} settings from {} on are only for some CPUs, and are left out",
                                   undecided.size(), undecided.front().origin),
                       "let doctor start UCX, or see 'ucx_info -c' on the node");
    }
});

} // namespace ucxkit::audit
