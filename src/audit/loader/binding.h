#pragma once

#include "loader/process.h"

namespace ucxkit::audit {

/// A fault for each library that lacks a symbol version which `object` needs of it.
std::vector<Fault> version_faults(const Object &object, const std::vector<Object> &process);

/// The faults of the symbols that `object` needs, and that nothing in `scope` defines.
std::vector<Fault> symbol_faults(const Object &object, const std::vector<const Object *> &scope,
                                 bool binds_now);

} // namespace ucxkit::audit
