#pragma once

#include "common/sizes.h"
#include "facts/vocabulary.h"

namespace ucxkit::audit {

/// If UCX 1.`minor` refuses `value`, what it would take instead, as in "y or n".
/// A syntax that is not known here takes anything.
std::optional<std::string> expected_instead_of(const std::string &value, const Syntax &syntax, int minor);

/// The items of a list as UCX splits it: at commas, with no empty one and with spaces kept.
Strings items_of(const std::string &list);

} // namespace ucxkit::audit
