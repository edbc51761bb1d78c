#pragma once

#include "tree/file_system.h"

namespace ucxkit::audit {

/// What glibc makes of a CPU. The names are those of subdirectories, best first.
struct Hardware {
    /// Below glibc-hwcaps.
    Strings levels;
    /// The value of $PLATFORM.
    std::string platform;
    Strings capabilities;
};

struct Architecture {
    /// glibc's loader, for a library, which names none.
    std::string interpreter;
    /// What marks its entries in ld.so.cache, or 0 if that is not known.
    uint32_t cache_flags = 0;
    Hardware oldest_cpu;
};

Architecture architecture_named(const std::string &name);
/// The GNU triplet of an architecture, as in /usr/lib/x86_64-linux-gnu.
std::string triplet_of(const std::string &arch);

/// This machine's CPU if it is of that architecture; otherwise the least that the architecture has.
Hardware hardware_of(const std::string &arch);

/// The subdirectories that glibc searches up to 2.36, each ending in '/', best first.
Strings legacy_subdirectories(const Hardware &hardware);

/// Library name -> the one path that the loader tries.
using LoaderCache = std::map<std::string, std::string>;

/// Reads glibc's ld.so.cache for one architecture. `subdirectories` are those that the loader searches
/// on this CPU, best first. A damaged cache gives what could be read, as it does for the loader.
LoaderCache parse_loader_cache(std::string_view bytes, const std::string &arch,
                               const Strings &subdirectories);

/// What the loader makes of one path. With neither a binary nor a problem, it looks further.
struct Candidate {
    std::string path;
    const Binary *binary = nullptr;
    /// Why the loader gives up here. It completes a sentence that starts with the path.
    std::string problem;

    bool ends_search() const { return binary != nullptr || !problem.empty(); }
};

/// A machine as its loader for one architecture sees it. What differs between builds of glibc
/// is read from that loader's own file. Each library is read once.
class System {
public:
    /// `interpreter` is empty for the architecture's usual loader.
    System(const FileSystem &files, const std::string &arch, const std::string &interpreter);

    const FileSystem &files() const { return files_; }
    const Candidate &interpreter() const { return interpreter_; }

    /// Any ELF file, a program too.
    Candidate open(const std::string &path);
    Candidate open_library(const std::string &path);
    /// Looks in each directory, and first in its hardware subdirectories.
    Candidate find_in(const Strings &directories, const std::string &name);
    std::string cached_path_of(const std::string &name);
    const Strings &default_directories() const { return default_directories_; }
    bool is_in_default_directory(const std::string &path) const;
    /// Replaces $ORIGIN, $LIB and $PLATFORM.
    std::string expand(std::string path, const std::string &origin) const;

private:
    const Strings &searched_below(const std::string &directory);

    const FileSystem &files_;
    std::string arch_;
    Hardware hardware_;
    Candidate interpreter_;
    Strings default_directories_;
    /// Each ends in '/', but for the last, which is empty.
    Strings subdirectories_;
    std::map<std::string, Strings> searched_below_;
    /// Read when it is first asked.
    std::optional<LoaderCache> cache_;
    /// By the file's identity.
    std::map<std::string, std::unique_ptr<Binary>> opened_;
};

} // namespace ucxkit::audit
