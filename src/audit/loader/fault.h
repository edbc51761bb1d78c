#pragma once

#include "common/text.h"

namespace ucxkit::audit {

/// Something that is wrong with a load.
struct Fault {
    enum class Kind { not_found, broken_file, lacks_version, lacks_symbols };

    Kind kind;
    /// The name of the file that has the need. Empty if `library` was asked for by its path.
    std::string user;
    /// What is needed. Empty for symbols.
    std::string library;
    /// The file that is broken, or lacks the version.
    std::string path = {};
    /// What is wrong with a broken file, or the newest of the versions that are lacking.
    std::string detail = {};
    Strings symbols = {};
    /// False if the load succeeds, and the process ends only when it calls one of the symbols.
    bool stops_load = true;
};

/// The words for it, which are the same in every command.
std::string describe(const Fault &fault);
std::string remedy_for(const Fault &fault);

/// Whether what is lacking is a part of UCX.
bool concerns_ucx(const Fault &fault);

} // namespace ucxkit::audit
