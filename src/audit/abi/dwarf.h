#pragma once

#include "abi/model.h"

namespace ucxkit::audit::abi {

/// A variable of this name and a symbol's points at that symbol, so that the compiler describes it.
constexpr std::string_view probe_prefix = "ucx_abi_probe_";

/// Adds the types in the debug information of `object`, whose headers lie in "include/".
/// Returns false if it has none.
bool read_types(const std::string &object, Abi &abi);

} // namespace ucxkit::audit::abi
