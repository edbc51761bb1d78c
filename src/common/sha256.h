#pragma once

#include <string>

namespace ucxkit::disk {

/// In hexadecimal, as sha256sum prints it. Throws if the file cannot be read.
std::string sha256_of(const std::string &path);

} // namespace ucxkit::disk
