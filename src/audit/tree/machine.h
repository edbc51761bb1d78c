#pragma once

#include "tree/layers.h"

namespace ucxkit::audit {

/// The system to judge against: this one, or the one whose files are in the directory that --root names.
class Machine {
public:
    /// `root` is empty for this machine. Throws InputError unless it is a directory.
    explicit Machine(const std::string &root);

    /// The files as a running process sees them, in a container too.
    static Machine of_process(int pid);

    const FileSystem &files() const { return other_ ? *other_ : this_machine(); }
    bool is_other() const { return other_ != nullptr; }
    /// What a path from the command line is called on the other system, which it may name from
    /// the inside or from the outside. Nothing if that system does not have it.
    std::optional<std::string> path_inside(const std::string &path) const;
    /// Shows one file of this machine on the other system too, and returns its path there.
    std::string bring_in(const std::string &file);

private:
    std::string root_;
    std::unique_ptr<LayeredFiles> other_;
};

} // namespace ucxkit::audit
