#include "checks/check.h"

namespace ucxkit::audit {
namespace {

bool is_build_directory(const std::string &directory, const FileSystem *machine)
{
    const Strings marks{"/.libs/",    "/_ucx/obj/",   "/_ucx/stage/", "/BUILD/",      "/BUILDROOT/",
                        "/builddir/", "/debian/tmp/", "/conda-bld/",  "/spack-stage/"};
    return any_of(marks, [&](const std::string &mark) { return contains(directory + "/", mark); }) ||
           (machine != nullptr &&
            (machine->is_file(directory + "/Makefile") || machine->is_file(directory + "/../Makefile.in")));
}

void check_entry(Check &check, const std::string &name, const std::string &entry)
{
    const Tree &tree = check.install.tree;
    const std::string remedy = "relink it, or run: patchelf --set-rpath '$ORIGIN' " + name;
    if (is_link_time_stub(entry + "/library")) {
        return check.error(name + " has a RUNPATH into a toolkit's link-time stubs: " + entry, remedy);
    }
    if (starts_with(entry, "$ORIGIN") || starts_with(entry, "${ORIGIN}") ||
        entry == tree.locate(check.install.libdir)) {
        return;
    }
    if (entry.empty()) {
        check.error(name + " has an empty RUNPATH entry, which means the current directory", remedy);
    } else if (entry[0] != '/') {
        check.error(name + " has the RUNPATH " + entry + ", relative to the current directory", remedy);
    } else if (is_build_directory(entry, tree.machine())) {
        check.error(name + " has a RUNPATH into a build directory: " + entry, remedy);
    } else if (tree.machine() != nullptr && !tree.has_directory(entry) &&
               !tree.machine()->is_directory(entry)) {
        check.report(Severity::warning, name + " has a RUNPATH that does not exist: " + entry, remedy);
    }
}

} // namespace

const RegisteredCheck runpath_check("runpath", [](Check &check) {
    for (const Binary *binary : check.install.binaries()) {
        for (const auto &path : {binary->rpath, binary->runpath}) {
            for (const std::string &entry : path ? split(*path, ':') : Strings{}) {
                check_entry(check, base_name(check.install.path_of(*binary)), entry);
            }
        }
    }
});

} // namespace ucxkit::audit
