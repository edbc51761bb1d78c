#pragma once

#include "common/private_directory.h"
#include "tree/layers.h"
#include "tree/package.h"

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

/// The files of a target: a directory, the directory around one library, or packages
/// unpacked together. Paths start at its root, and so do absolute links.
class Tree {
public:
    enum class Origin {
        directory,
        package,
        /// .rpm and .deb files, whose modules may be in other packages.
        split_package
    };

    /// `machine` must outlive the tree. A target may lie inside it.
    explicit Tree(const Strings &targets, const Machine &machine = Machine(""));
    /// What lies below `root` in `files`, which must outlive the tree.
    Tree(const FileSystem &files, const std::string &root, Origin origin, std::vector<Package> packages = {})
        : files_(&files), machine_(origin == Origin::directory ? &files : nullptr), name_(root), root_(root),
          origin_(origin), packages_(std::move(packages))
    {
    }

    /// The targets, as the user named them.
    const std::string &name() const { return name_; }
    const std::string &root() const { return root_; }
    bool is_package() const { return origin_ != Origin::directory; }
    bool is_split_package() const { return origin_ == Origin::split_package; }
    /// For the paths that locate returns.
    const FileSystem &files() const { return *files_; }
    /// The machine that the tree is to run on. A package has none, unless --root shows one.
    const FileSystem *machine() const { return machine_; }
    const std::vector<Package> &packages() const { return packages_; }
    /// The path of the library that was the target, or "".
    const std::string &named_library() const { return named_library_; }

    /// Where `path` is on this machine, links followed; nothing if it is absent.
    std::optional<std::string> locate(const std::string &path) const;
    /// As locate, but "", which is no file, if it is absent.
    std::string place_of(const std::string &path) const { return locate(path).value_or(""); }
    /// The target of `path` if it is itself a link.
    std::optional<std::string> link_target(const std::string &path) const;
    bool has_file(const std::string &path) const { return files_->is_file(place_of(path)); }
    bool has_directory(const std::string &path) const { return files_->is_directory(place_of(path)); }
    /// Empty if there is no such directory.
    Strings list(const std::string &directory) const;
    /// The paths of all files below `directory`. Links to directories are not followed.
    Strings files_below(const std::string &directory) const;
    /// A text file, without a byte order mark or carriage returns.
    std::string read(const std::string &path) const;
    /// `path` as an error message should name it.
    std::string describe(const std::string &path) const;

private:
    void open_library(const std::string &file);

    const FileSystem *files_ = &this_machine();
    const FileSystem *machine_ = nullptr;
    std::string name_;
    std::string root_;
    std::string named_library_;
    Origin origin_ = Origin::directory;
    std::vector<Package> packages_;
    std::unique_ptr<PrivateDirectory> unpacked_;
};

} // namespace ucxkit::audit
