#pragma once

#include "facts/names.h"
#include "tree/tree.h"

#include <set>

namespace ucxkit::audit {

/// UCX's libraries and modules by their stems, as in "ucp" and "uct_ib".
using Libraries = std::map<std::string, const Binary *>;

/// The directory of the tree that holds UCX's libraries. Throws InputError unless there is just one.
std::string find_libdir(const Tree &tree);

/// One UCX in a tree: where its parts are, and its binaries, each read once.
class Install {
public:
    /// Throws InputError if the tree holds no UCX.
    explicit Install(Tree files);
    explicit Install(const Strings &targets) : Install(Tree(targets)) {}

    /// The directories in which a prefix may keep libraries.
    static Strings libdirs_below(const Tree &tree, const std::string &prefix);

    /// A library or module by its stem ("ucp", "uct_ib"): shared if there is one, else static.
    const Binary *library(const std::string &stem) const { return value_or(libraries_, stem, nullptr); }
    const Libraries &libraries() const { return libraries_; }
    const Binary *program(const std::string &name) const { return value_or(programs_, name, nullptr); }
    /// Libraries, modules and programs.
    const std::vector<const Binary *> &binaries() const { return binaries_; }
    /// The one that speaks for the build: libucp, if it is there.
    const Binary &sample() const { return library("ucp") != nullptr ? *library("ucp") : *binaries().front(); }
    /// Another file of the tree, read anew. Throws InputError unless it is a whole binary or archive.
    std::unique_ptr<Binary> read_binary(const std::string &path) const;
    /// Where ucxkit puts its record of the build.
    std::string record_path() const { return module_dir + "/build.json"; }
    bool is_from_kit() const { return tree.has_file(record_path()); }
    /// The path of a binary in the tree.
    const std::string &path_of(const Binary &binary) const { return paths_.at(&binary); }

    Tree tree;
    std::string prefix;
    std::string libdir;
    std::string module_dir;
    /// Empty without headers.
    std::string include_dir;
    /// What renamed libraries carry, such as "-2be8eb38".
    std::string suffix;
    /// The stems of the module files.
    Strings module_stems;

private:
    void read_libraries(const std::string &directory);
    const Binary *open(const std::string &path);

    std::vector<std::unique_ptr<Binary>> opened_;
    std::map<const Binary *, std::string> paths_;
    Libraries libraries_;
    std::map<std::string, const Binary *> programs_;
    std::vector<const Binary *> binaries_;
};

} // namespace ucxkit::audit
