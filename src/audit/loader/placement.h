#pragma once

#include "facts/install.h"
#include "tree/layers.h"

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

} // namespace ucxkit::audit
