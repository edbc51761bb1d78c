#pragma once

#include "common/text.h"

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

} // namespace ucxkit::audit
