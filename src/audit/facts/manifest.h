#pragma once

#include "facts/install.h"

namespace ucxkit::audit {

/// What 'make install' recorded. docs/installing.md has the format.
struct Manifest {
    /// Its own path in the tree.
    std::string path;
    /// The tree's path of the prefix that it was written for.
    std::string prefix;
    /// False if only the metadata is ours, for a UCX from elsewhere.
    bool covers_ucx = false;
    /// By the path below the prefix, with no leading '/': a SHA-256, or "link:" and a target.
    std::map<std::string, std::string> contents;
};

/// Nothing if the install has none. Throws InputError if it is damaged, or of a newer format.
std::optional<Manifest> read_manifest(const Install &install);

} // namespace ucxkit::audit
