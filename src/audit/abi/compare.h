#pragma once

#include "abi/model.h"
#include "finding.h"

namespace ucxkit::audit::abi {

/// The old tag of a struct, union or enum -> its new one.
using Renames = std::map<std::string, std::string>;

/// A tag was renamed if it is gone, and a new one has taken its place or has its members.
Renames find_renames(const Abi &old, const Abi &now);

enum class Likeness {
    same,
    /// It no longer tells which struct it points at.
    vaguer,
    different
};

Likeness compare_types(const Type &old, const Type &now, const Renames &renames);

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

struct Verdict {
    /// "libucp"
    std::string library;
    /// compatible, broken, unused, or incomplete where something could not be compared.
    std::string result;
    Changes changes;
};

struct Comparison {
    std::string old_version;
    std::string new_version;
    std::vector<Verdict> verdicts;
    Strings skipped;
    /// How many were judged.
    size_t symbols = 0;
};

/// Can programs built against `old` run on `now`? With `used`, only a program that imports these symbols.
Comparison compare(const Abi &old, const Abi &now, const std::optional<Names> &used);

Findings judge_comparison(const Comparison &comparison);

/// The symbols that these binaries take from outside; nothing if no binary is given.
std::optional<Names> symbols_used_by(const Strings &consumers, const Abi &old);

} // namespace ucxkit::audit::abi
