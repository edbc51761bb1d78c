#pragma once

#include "facts/vocabulary.h"

namespace ucxkit::audit {

/// If UCX 1.`minor` refuses `value`, what it would take instead, as in "y or n".
/// A syntax that is not known here takes anything.
std::optional<std::string> expected_instead_of(const std::string &value, const Syntax &syntax, int minor);

/// The items of a list as UCX splits it: at commas, with no empty one and with spaces kept.
Strings items_of(const std::string &list);

/// The bytes of a size such as "16mb"; nothing for other text.
std::optional<uint64_t> bytes_in(const std::string &size);

} // namespace ucxkit::audit
