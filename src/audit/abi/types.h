#pragma once

#include "abi/model.h"
#include "base/finding.h"

namespace audit::abi {

/// An error is a break.
struct Change {
    Severity severity;
    std::string message;
};

using Changes = std::vector<Change>;

Changes compare_records(const std::string &name, const Record &old, const Record &now);
/// Values are found by name, in whichever enum holds them now.
Changes compare_enum(const Enum &old, const Abi &now);
/// For a function or a variable.
Changes compare_declarations(const std::string &name, const Type &old, const Type &now);

} // namespace audit::abi
