#include "checks/check.h"

namespace audit {
namespace {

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

} // namespace

void check_libraries(Check &check)
{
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
    for (const std::string &folder : {install.libdir, install.module_dir}) {
        for (const std::string &name : install.tree.list(folder)) {
            if (parse_library_name(name) && !install.tree.locate(folder + "/" + name)) {
                check.report(install.tree.is_split_package() && folder == install.module_dir
                                 ? Severity::note
                                 : Severity::error,
                             folder + "/" + name + " is a link to nothing", "ship its target, or remove it");
            }
        }
    }
    for (const Binary *binary : install.binaries()) {
        if (binary->arch != check.facts.arch.value) {
            check.error(install.path_of(*binary) + " is for " + binary->arch + ", the rest for " +
                            check.facts.arch.value.value_or(""),
                        "rebuild in an empty folder, and install into an empty prefix");
        }
    }
}

} // namespace audit
