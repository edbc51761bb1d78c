#pragma once

#include "common/text.h"

#include <map>

namespace ucxkit::audit {

/// A pkg-config file, with its variables expanded.
struct PcFile {
    std::map<std::string, std::string> variables;
    std::map<std::string, std::string> fields;
};

/// `directory` is the value of ${pcfiledir}.
PcFile parse_pc(std::string_view text, const std::string &directory);

/// The paths that a CMake package file in `directory` points at, as far as its text tells.
Strings paths_in_cmake(std::string_view text, const std::string &directory);

} // namespace ucxkit::audit
