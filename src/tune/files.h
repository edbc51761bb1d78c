#pragma once

#include <string>

namespace tune {

/// Throws unless the file can be written, and read if it is there. Returns its text.
std::string open_for_writing(const std::string &path);

/// Replaces it in one step. A link stays a link, and a file keeps its owner and mode.
void save(const std::string &path, const std::string &text);

} // namespace tune
