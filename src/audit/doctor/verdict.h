#pragma once

#include "doctor/situation.h"

/// Which obstacles are faults.
namespace ucxkit::audit {

/// For each word of --need, the transports of which one must be usable.
using Needs = std::map<std::string, Strings>;

/// Throws InputError for a word that is no transport, alias or module.
Needs resolve_needs(const Strings &words, const Vocabulary &vocabulary, const Transports &transports);

/// Adds a finding for each obstacle that costs something, or that stops what is needed.
void judge_transports(const Needs &needs, Diagnosis &diagnosis);

} // namespace ucxkit::audit
