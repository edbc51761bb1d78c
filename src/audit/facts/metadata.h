#pragma once

#include "facts/install.h"

/// The files in which an install describes itself.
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

/// What 'make install' recorded. scripts/install/lib/manifest.sh has the format.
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
