#include "checks/check.h"

namespace ucxkit::audit {
namespace {

/// Why `other` is no stand-in for `library`, or "". An archive may define more, since it hides nothing.
std::string difference(const Binary &library, const Binary &other)
{
    if (!library.arch.empty() && !other.arch.empty() && other.arch != library.arch) {
        return "is for " + other.arch;
    }
    const auto version = version_of(library).value;
    const auto other_version = version_of(other).value;
    if (starts_with(library.soname, "libucp") && version && other_version && version != other_version) {
        return "is of UCX " + *other_version + ", not " + *version;
    }
    Strings lacking;
    for (const auto &symbol : library.exports) {
        if (is_ucx_symbol(symbol.first) && other.exports.count(symbol.first) == 0) {
            lacking.emplace_back(symbol.first);
        }
    }
    std::sort(lacking.begin(), lacking.end());
    return lacking.empty() ? "" : "is of another build: it lacks " + abridge(lacking);
}

/// The name that the linker takes, the archive, and any copy that stands in for a link.
void check_other_name(Check &check, const Binary &library, const std::string &path)
{
    const Tree &tree = check.install.tree;
    std::string problem;
    try {
        const bool may_be_script = ends_with(path, ".so") && !tree.files().is_elf(*tree.locate(path));
        if (!may_be_script || !(contains(tree.read(path), "INPUT") || contains(tree.read(path), "GROUP"))) {
            problem = difference(library, *check.install.read_binary(path));
        }
    } catch (const InputError &) {
        problem = "is empty, cut off or corrupt";
    }
    if (!problem.empty()) {
        check.error(check.shown(path) + " " + problem, "reinstall UCX into an empty prefix");
    }
}

void check_file(Check &check, const std::string &directory, const std::string &file, const LibraryName &name)
{
    const Install &install = check.install;
    const std::string path = directory + "/" + file;
    const std::optional<std::string> place = install.tree.locate(path);
    const Binary *library = install.library(name.stem);
    if (!place) {
        const bool may_be_apart = install.tree.is_split_package() && directory == install.module_dir;
        check.report(may_be_apart ? Severity::note : Severity::error,
                     check.shown(path) + " is a link to nothing", "ship its target, or remove it");
    } else if (library != nullptr && *place != library->file &&
               name.suffix == parse_library_name(base_name(install.path_of(*library)))->suffix) {
        check_other_name(check, *library, path);
    } else if (library == nullptr && name.extension == ".a") {
        check_other_name(check, Binary(), path);
    }
}

void check_shared(Check &check, const Binary &library, const std::string &stem)
{
    const Install &install = check.install;
    const std::string name = base_name(install.path_of(library));
    const auto soname = parse_library_name(library.soname);
    if (!soname || soname->stem != stem) {
        return check.error(name + " has the soname '" + library.soname + "'",
                           "relink it with the soname lib" + stem + ".so.0");
    }
    if (!install.tree.has_file(install.libdir + "/" + library.soname)) {
        check.error("the loader will look for " + library.soname + ", which does not exist",
                    "make it a link to " + name);
    }
    // A wheel's renamed libraries are not for linking.
    const std::string link = "lib" + stem + soname->suffix + ".so";
    if (!install.include_dir.empty() && soname->suffix.empty() &&
        !install.tree.has_file(install.libdir + "/" + link)) {
        check.error("the linker will look for " + link + ", which does not exist",
                    "make it a link to " + name);
    }
}

/// A static link would take the one that is lacking from another UCX, if there is any.
void check_archives_are_complete(Check &check)
{
    const Install &install = check.install;
    Strings lacking;
    for (const std::string stem : core_libraries) {
        const std::string name = "lib" + stem + install.suffix + ".a";
        if (!install.tree.has_file(install.libdir + "/" + name)) {
            lacking.push_back(name);
        }
    }
    if (!lacking.empty() && lacking.size() < core_libraries.size()) {
        check.error("the static archives lack " + join(lacking, ", "), "ship all of them, or none");
    }
}

/// A shell runs an empty file, and reports success.
void check_programs_are_not_empty(Check &check)
{
    const Install &install = check.install;
    for (const std::string &name : install.tree.list(install.prefix + "/bin")) {
        const std::string path = install.prefix + "/bin/" + name;
        if (starts_with(name, "ucx_") && install.program(name) == nullptr && install.tree.has_file(path) &&
            install.tree.read(path).empty()) {
            check.error(check.shown(path) + " is empty", "reinstall UCX into an empty prefix");
        }
    }
}

} // namespace

const RegisteredCheck libraries_check("libraries", [](Check &check) {
    const Install &install = check.install;
    for (const std::string stem : core_libraries) {
        const Binary *library = install.library(stem);
        if (library == nullptr) {
            check.error("lib" + stem + " is missing", "reinstall UCX, or add the package that has it");
        } else if (!library->is_archive) {
            check_shared(check, *library, stem);
        } else if (!check.demands.static_only) {
            check.error("lib" + stem + " is only a static archive",
                        "rebuild with a linker that Libtool accepts; if this is meant, give --static");
        }
    }
    check_archives_are_complete(check);
    check_programs_are_not_empty(check);
    for (const std::string &directory : {install.libdir, install.module_dir}) {
        for (const std::string &file : install.tree.list(directory)) {
            if (const auto name = parse_library_name(file)) {
                check_file(check, directory, file, *name);
            }
        }
    }
    for (const Binary *binary : install.binaries()) {
        if (binary->arch != check.facts.arch.value) {
            check.error(check.shown(install.path_of(*binary)) + " is for " + binary->arch +
                            ", the rest for " + check.facts.arch.value.value_or(""),
                        "rebuild in an empty directory, and install into an empty prefix");
        }
    }
});

} // namespace ucxkit::audit
