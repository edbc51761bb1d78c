#pragma once

#include "loader/cache.h"
#include "loader/hardware.h"
#include "tree/file_system.h"

namespace ucxkit::audit {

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
