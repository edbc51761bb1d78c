#pragma once

#include "facts/install.h"
#include "loader/process.h"

namespace ucxkit::audit {

/// An install at the place where it will run. A staged tree or a package is not there yet, and
/// its absolute run paths mean its own files, not those that lie there now.
class Placement {
public:
    explicit Placement(const Install &install);

    /// The machine with the install in place. For a package with no machine, only the install.
    const FileSystem &files() const { return layers_ ? *layers_ : *machine_; }
    /// Where a path of the tree, below the install's prefix, lies in files().
    std::string path_of(const std::string &path) const
    {
        return prefix_ + path.substr(install_.prefix.size());
    }
    /// It is bound for a directory that the system searches once ldconfig has run.
    bool awaits_ldconfig() const { return awaits_ldconfig_; }

private:
    const Install &install_;
    const FileSystem *machine_;
    std::string prefix_;
    bool awaits_ldconfig_ = false;
    std::unique_ptr<LayeredFiles> layers_;
};

/// A library that something in the tree would get, or would look for in vain.
struct Dependency {
    /// The name of the file that needs it. Empty for a module that UCX opens.
    std::string user;
    std::string name;
    /// With links resolved. Empty if it is not found.
    std::string path;
};

/// What would happen if programs used each part of a tree, with nothing set in the environment.
struct TreeLoading {
    /// False if only UCX's own libraries were looked for, because the others are another machine's.
    bool knows_machine = false;
    std::vector<Fault> faults;
    /// UCX's libraries and modules that would come from outside the tree.
    std::vector<Dependency> foreign;
    /// The other libraries that were found.
    std::vector<Dependency> others;
    /// What was not found and counted as present: a GPU's driver or runtime, or a module of another package.
    std::vector<Dependency> presumed;
};

/// `library_path` comes before all else for the libraries that are not UCX's. If it names the
/// tree's own libdir, that is on LD_LIBRARY_PATH. `packaged` leaves those libraries unsought.
TreeLoading loading_of_tree(const Install &install, const Strings &library_path, bool packaged);

} // namespace ucxkit::audit
