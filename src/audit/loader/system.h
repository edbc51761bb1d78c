#pragma once

#include "tree/file_system.h"

#include <map>

namespace audit {

/// Library name -> paths, best first.
using LoaderCache = std::map<std::string, Strings>;

/// Reads glibc's ld.so.cache, given the glibc-hwcaps names that this CPU has.
/// A damaged cache gives what could be read, as it does for the loader.
LoaderCache parse_loader_cache(std::string_view bytes, const Strings &hwcaps);

/// A machine's libraries, each read once.
class System {
public:
    explicit System(const FileSystem &files);

    /// Nothing unless `path` is an ELF file for `arch`: the loader passes over others.
    const Binary *open(const std::string &path, const std::string &arch);
    /// Looks in `folder`, and first in its glibc-hwcaps subfolders. Returns the path, or "".
    std::string find_in(const std::string &folder, const std::string &name, const std::string &arch);
    std::string find_in_cache(const std::string &name, const std::string &arch);
    std::string find_in_default_folders(const std::string &name, const std::string &arch);

private:
    const FileSystem &files_;
    Strings hwcaps_;
    /// Read when it is first asked.
    std::optional<LoaderCache> cache_;
    std::map<std::string, std::unique_ptr<Binary>> opened_;
};

/// The GNU triplet of an architecture, as in /usr/lib/x86_64-linux-gnu.
std::string triplet_of(const std::string &arch);

/// Splits an RPATH or RUNPATH, and expands $ORIGIN.
Strings expand_search_path(const std::string &path, const std::string &origin);

} // namespace audit
