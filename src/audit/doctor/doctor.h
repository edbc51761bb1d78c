#pragma once

#include "doctor/host/host.h"

namespace ucxkit::audit {

/// Takes each transport of the subject through the six steps. `need_words` are those of --need.
Diagnosis diagnose(Subject &subject, const Host &host, const Strings &need_words);

/// The same, for the UCX in the running process that the host names.
Diagnosis diagnose_process(const Host &host, const Strings &need_words);

/// Host::confirm for this machine. UCX opens each transport that loads and is selected, in a child process.
/// One that it cannot open is no longer usable in `diagnosis`.
void confirm_by_running(const Subject &subject, std::chrono::seconds limit, Diagnosis &diagnosis);

} // namespace ucxkit::audit
