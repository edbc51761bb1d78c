#pragma once

#include "doctor/diagnosis.h"
#include "doctor/subject.h"

#include <chrono>

namespace ucxkit::audit {

/// Has UCX itself open each transport that loads and is selected, each in a child process.
/// One that it cannot open is no longer usable in `diagnosis`.
void confirm_by_running(const Subject &subject, std::chrono::seconds limit, Diagnosis &diagnosis);

} // namespace ucxkit::audit
