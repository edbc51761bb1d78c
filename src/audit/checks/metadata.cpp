#include "facts/metadata.h"
#include "checks/check.h"

namespace audit {
namespace {

class MetadataCheck {
public:
    explicit MetadataCheck(Check &check)
        : check_(check), tree_(check.install.tree), folder_(check.install.libdir + "/pkgconfig")
    {
    }

    void check_pc(const std::string &name)
    {
        PcFile pc = parse_pc(tree_.read(folder_ + "/" + name), folder_);
        if (name == "ucx.pc") {
            recorded_prefix_ = pc.variables["prefix"];
            check_version(pc.fields["version"]);
        }
        for (const std::string &flag : words(pc.fields["cflags"] + " " + pc.fields["libs"])) {
            if (starts_with(flag, "-I") || starts_with(flag, "-L")) {
                check_path(name, flag.substr(2));
            } else if (starts_with(flag, "-luc") && !has_library(flag.substr(2))) {
                check_.error(name + " links " + flag + ", which is missing",
                             "ship that library, with its .so link");
            }
        }
        check_requires(name, pc.fields["requires"], Severity::error);
        check_requires(name, pc.fields["requires.private"], Severity::warning);
    }

    void check_path(const std::string &file, const std::string &path)
    {
        if (has(seen_, file + path) || tree_.locate(normal_path(path))) {
            return;
        }
        seen_.push_back(file + path);
        // An archive is not where it will be installed, and conda rewrites the prefix.
        if (tree_.is_package() && !recorded_prefix_.empty() && starts_with(path, recorded_prefix_) &&
            tree_.locate(check_.install.prefix + path.substr(recorded_prefix_.size()))) {
            return;
        }
        const FileSystem *machine = tree_.machine();
        const bool may_lie_outside = machine != nullptr && !starts_with(path, check_.install.libdir + "/");
        const auto real = may_lie_outside ? machine->real_path(path) : std::nullopt;
        if (!real) {
            check_.error(file + " points at " + path + ", which does not exist",
                         "if the prefix has moved, mend it: ./configure --with-ucx=PREFIX --prefix=PREFIX && "
                         "make install");
        } else if (!starts_with(*real + "/", tree_.root() + "/")) {
            check_.report(Severity::note, file + " points outside this tree, at " + path,
                          "make sure that this is the UCX you mean");
        }
    }

private:
    bool has_library(const std::string &name) const
    {
        const std::string path = check_.install.libdir + "/lib" + name;
        return tree_.has_file(path + ".so") || tree_.has_file(path + ".a");
    }

    void check_version(const std::string &stated)
    {
        const std::string actual = check_.facts.version.value.value_or(stated);
        if (!starts_with(actual + ".", stated + ".") && !starts_with(stated, actual)) {
            check_.error("ucx.pc says " + stated + ", but libucp is " + actual,
                         "reinstall UCX into an empty prefix");
        }
    }

    void check_requires(const std::string &name, const std::string &list, Severity severity)
    {
        for (const std::string &package : words(replace_all(list, ",", " "))) {
            if (starts_with(package, "ucx") && !tree_.has_file(folder_ + "/" + package + ".pc")) {
                check_.report(severity, name + " requires " + package + ", which has no .pc file",
                              "mend it: ./configure --with-ucx=PREFIX --prefix=PREFIX && make install");
            }
        }
    }

    Check &check_;
    const Tree &tree_;
    std::string folder_;
    std::string recorded_prefix_;
    Strings seen_;
};

} // namespace

void check_metadata(Check &check)
{
    const Install &install = check.install;
    if (!install.tree.has_file(install.libdir + "/pkgconfig/ucx.pc")) {
        return check.skip("there is no ucx.pc");
    }
    MetadataCheck metadata(check);
    metadata.check_pc("ucx.pc");
    for (const std::string &name : install.tree.list(install.libdir + "/pkgconfig")) {
        if (starts_with(name, "ucx-") && ends_with(name, ".pc")) {
            metadata.check_pc(name);
        }
    }
    const std::string cmake = install.libdir + "/cmake/ucx";
    for (const std::string &name : install.tree.list(cmake)) {
        for (const std::string &path : paths_in_cmake(install.tree.read(cmake + "/" + name), cmake)) {
            metadata.check_path(name, path);
        }
    }
}

} // namespace audit
