#pragma once

#include "abi/types.h"

#include <optional>

namespace ucxkit::audit::abi {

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
