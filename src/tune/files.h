#pragma once

#include <string>

namespace ucxkit::tune {

/// Throws unless the file can be written, and read if it is there. Returns its text, and changes nothing.
std::string open_for_writing(const std::string &path);

/// Whether the path is, or will be, the ucx.conf in HOME.
bool is_conf_in_home(const std::string &path);

/// The file keeps its links, owner and mode, and its old text if the disk is full.
/// Only a hard link to a package manager's cache is cut.
/// A new file, and the directories that it needs, can be read by all.
void save(const std::string &path, const std::string &text);

} // namespace ucxkit::tune
