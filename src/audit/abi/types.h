#pragma once

#include "abi/places.h"
#include "finding.h"

namespace ucxkit::audit::abi {

/// An error is a break.
struct Change {
    Severity severity;
    std::string message;
};

using Changes = std::vector<Change>;

Changes compare_records(const std::string &name, const Record &old, const Record &now,
                        const Renames &renames = {});
/// Values are found by name, in whichever enum holds them now.
Changes compare_enum(const Enum &old, const Abi &now);
/// For a function or a variable.
Changes compare_declarations(const std::string &name, const Type &old, const Type &now,
                             const Renames &renames = {});
/// A flag may now be any macro or enum value, if it is the same number.
Changes compare_flag(const std::string &name, const std::string &value, const Abi &now);

} // namespace ucxkit::audit::abi
