#include "doctor/checkup.h"

namespace ucxkit::audit {

const RegisteredFinding misread_lines_finding(Topic::settings, [](Checkup &checkup) {
    for (const Misreading &line : checkup.settings.misreadings) {
        checkup.report(line.changes_value ? Severity::error : Severity::warning, line.message, line.remedy);
    }
});

} // namespace ucxkit::audit
