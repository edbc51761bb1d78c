#pragma once

#include "abi/model.h"

#include <optional>

namespace ucxkit::audit::abi {

/// The value of a C expression of integers, or nothing if it is no such thing.
/// `known` gives the values of names. UCS_BIT is understood even where it was not expanded.
std::optional<uint64_t> evaluate(std::string_view expression, const std::map<std::string, uint64_t> &known);

/// "bit 4" for a single bit, and otherwise hexadecimal.
std::string spell_constant(uint64_t value);

} // namespace ucxkit::audit::abi
