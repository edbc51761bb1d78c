#pragma once

#include "common/private_directory.h"
#include "doctor/stages.h"

namespace ucxkit::audit {

/// For the subject's UCX, as its program would start it.
class PreparedPlan : public probe::Plan {
public:
    PreparedPlan(const Situation &situation, const Host &host);

private:
    /// For the files of shared memory, which a process that crashes or is killed can leave behind.
    std::optional<PrivateDirectory> directory_;
};

} // namespace ucxkit::audit
