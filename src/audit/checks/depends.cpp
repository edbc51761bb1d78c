#include "checks/check.h"

namespace ucxkit::audit {
namespace {

using Packages = std::vector<Package>;

bool has_library(const Package &package, const std::string &soname)
{
    return any_of(package.files, [&](const std::string &path) { return base_name(path) == soname; });
}

/// The package's own dependencies, and those of the given packages that it brings in.
Strings all_dependencies(const Package &package, const Packages &given)
{
    Strings names{package.name};
    for (size_t i = 0; i < names.size(); i++) {
        const std::string wanted = names[i];
        for (const Package &other : given) {
            const bool is_by_soname = contains(wanted, ".so") && has_library(other, wanted);
            for (const std::string &name :
                 other.name == wanted || is_by_soname ? other.dependencies : Strings()) {
                if (!has(names, name)) {
                    names.push_back(name);
                }
            }
        }
    }
    return names;
}

/// The starts of the names of packages that have this library; none if that is not known.
/// Debian and conda name packages, so only the libraries of the modules' entries can be judged there.
Strings providers_of(const std::string &soname, Package::Format format)
{
    if (format == Package::Format::rpm) {
        return {soname};
    }
    const known::ModuleEntry *entry = entry_with_library(soname);
    return entry == nullptr ? Strings() : format == Package::Format::deb ? entry->deb_depends : entry->conda;
}

bool is_declared(const std::string &soname, const Package &package, const Packages &given)
{
    const Strings dependencies = all_dependencies(package, given);
    const Package *holder =
        find_first(given, [&](const Package &other) { return has_library(other, soname); });
    if (holder != nullptr) {
        return has(dependencies, holder->name) || has(dependencies, soname);
    }
    // One of UCX's comes by the name of a package that is not at hand.
    const Strings providers = parse_library_name(soname) ? Strings() : providers_of(soname, package.format);
    return providers.empty() || any_of(providers, [&](const std::string &provider) {
               return any_of(dependencies,
                             [&](const std::string &name) { return starts_with(name, provider); });
           });
}

void check_depends(Check &check)
{
    const Install &install = check.install;
    const Packages &given = install.tree.packages();
    const auto is_told = [](const Package &package) { return package.format != Package::Format::untold; };
    if (none_of(given, is_told)) {
        return check.skip("only an .rpm, a .deb or a conda package tells what it depends on");
    }
    for (const Package &package : given) {
        Strings undeclared;
        for (const Binary *binary : install.binaries()) {
            const bool is_judged = is_told(package) && has(package.files, install.path_of(*binary));
            for (const std::string &soname : is_judged ? binary->needed : Strings()) {
                if (!is_driver_library(soname) && !has(undeclared, soname) &&
                    !is_declared(soname, package, given)) {
                    undeclared.push_back(soname);
                }
            }
        }
        if (!undeclared.empty()) {
            check.error("the package " + package.name + " links " + abridge(undeclared) +
                            ", which it does not depend on",
                        "declare the dependency, or let the packaging tool find it");
        }
    }
}

/// A directory has no dependencies, so its report does not even list this check.
bool concerns_dependencies(const Check &check)
{
    return check.install.tree.is_package() || has(check.demands.only, "depends");
}

const RegisteredCheck depends_check("depends", check_depends, concerns_dependencies);

} // namespace
} // namespace ucxkit::audit
