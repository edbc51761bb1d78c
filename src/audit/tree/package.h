#pragma once

#include "common/text.h"

#include <cstdint>
#include <istream>

namespace ucxkit::audit {

/// What one package holds, and what it says that it needs.
struct Package {
    enum class Format { untold, rpm, deb, conda };

    /// As the user named it.
    std::string file;
    /// untold for a plain archive or a wheel, which say nothing of libraries.
    Format format = Format::untold;
    std::string name;
    /// Names of packages; in an RPM also sonames. Recommended ones count.
    Strings dependencies;
    /// Their paths in the tree.
    Strings files;
};

/// Each fills in the format, the name and the dependencies, or throws InputError.
/// This one leaves `file` at the payload.
void read_rpm_header(std::istream &file, Package &package);
void read_deb_control(std::string_view text, Package &package);
void read_conda_index(std::string_view text, Package &package);

/// What is left to spend, over all the archives of one tree.
struct UnpackBudget {
    int64_t bytes = 8LL << 30U;
    int64_t entries = 200000;
    /// A .deb or a .conda holds one more archive.
    int depth = 2;
};

/// Unpacks a package's files into `directory`, and nowhere else.
Package unpack(const std::string &archive, const std::string &directory, UnpackBudget &budget);

} // namespace ucxkit::audit
