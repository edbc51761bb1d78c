#pragma once

#include "base/text.h"

#include <map>

namespace audit {

/// A pkg-config file, with its variables expanded.
struct PcFile {
    std::map<std::string, std::string> variables;
    std::map<std::string, std::string> fields;
};

/// `folder` is the value of ${pcfiledir}.
PcFile parse_pc(std::string_view text, const std::string &folder);

/// The paths that a CMake package file in `folder` points at, as far as its text tells.
Strings paths_in_cmake(std::string_view text, const std::string &folder);

} // namespace audit
