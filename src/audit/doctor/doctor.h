#pragma once

#include "doctor/host/host.h"

namespace ucxkit::audit {

/// Takes each transport of the subject through the six steps. `need_words` are those of --need.
Diagnosis diagnose(Subject &subject, const Host &host, const Strings &need_words);

/// The same, for the UCX in the running process that the host names.
Diagnosis diagnose_process(const Host &host, const Strings &need_words);

} // namespace ucxkit::audit
