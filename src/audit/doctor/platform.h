#pragma once

#include "doctor/subject.h"
#include "facts/facts.h"

/// Whether the node can run the build at all. The evidence of each fact is a few words for the user.
namespace ucxkit::audit {

Fact<bool> judge_processor(const Processor &processor, const Libraries &libraries);
Fact<bool> judge_glibc(const Subject &subject, const Libraries &libraries);

} // namespace ucxkit::audit
