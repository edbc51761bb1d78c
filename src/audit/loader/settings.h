#pragma once

#include "loader/process.h"

namespace audit {

using Environment = std::map<std::string, std::string>;

/// The value, or "".
std::string value_in(const Environment &environment, const std::string &name);

/// The folder for modules that was compiled into this libucs, or "".
std::string compiled_module_folder(const Binary &ucs);

/// The variables as this libucs reads them: from each ucx.conf in turn, and then from `environment`.
/// A section that is only for some CPUs is left out.
Environment read_ucx_settings(const FileSystem &files, const Object &ucs, const Environment &environment);

} // namespace audit
