#include "doctor/checkup.h"

namespace ucxkit::audit {

const RegisteredFinding indented_lines_finding(Topic::settings, [](Checkup &checkup) {
    for (const Setting &line : checkup.settings.continuations) {
        checkup.report(Severity::error,
                       fmt::format("{} is indented, so UCX takes '{}' for the value of {}", line.origin,
                                   line.value, line.name),
                       "start the line at the margin");
    }
});

} // namespace ucxkit::audit
