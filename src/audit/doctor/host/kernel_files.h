#pragma once

#include "tree/file_system.h"

/// Reading the small files of /proc and /sys.
namespace ucxkit::audit {

/// The value after "KEY:" in a file such as /proc/cpuinfo, or nothing.
std::optional<std::string> field_in(std::string_view text, std::string_view key);

/// The first line of a small file of the kernel's; nothing if it is not there, or may not be read.
std::optional<std::string> first_line_of(const FileSystem &files, const std::string &path);

/// The whole text of such a file, or "".
std::string text_of(const FileSystem &files, const std::string &path);

/// The names in a directory, sorted; none if it is not there.
Strings names_in(const FileSystem &files, const std::string &directory);

} // namespace ucxkit::audit
