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

/// Libraries of the system whose packages are not named after them.
struct SystemLibrary {
    const char *stems;
    const char *deb;
    /// Empty where conda leaves it to the system.
    const char *conda;
};

constexpr std::array<SystemLibrary, 8> system_libraries = {{
    {"ld ld64 libc libm libmvec libdl libpthread librt libutil libresolv libanl", "libc6", ""},
    {"libgcc_s", "libgcc libc6", "libgcc"},
    {"libgomp", "libgomp", "libgomp libgcc _openmp_mutex"},
    {"libstdc++", "libstdc++", "libstdcxx"},
    {"libz", "zlib1g", ""},
    {"libcrypto", "libssl", ""},
    {"libbfd libsframe", "libbinutils libsframe", ""},
    {"libmpi libmpi_cxx libmpichcxx liboshmem", "libmpi libopenmpi openmpi mpich", ""},
}};

/// The starts of the names of packages that have this library; none if that is not known.
Strings providers_of(const std::string &soname, Package::Format format)
{
    if (format == Package::Format::rpm) {
        return {soname};
    }
    const bool is_deb = format == Package::Format::deb;
    if (const known::ModuleEntry *entry = entry_with_library(soname)) {
        return is_deb ? entry->deb_depends : entry->conda;
    }
    const std::string stem = soname.substr(0, soname.find_first_of("-."));
    for (const SystemLibrary &library : system_libraries) {
        if (has(words(library.stems), stem)) {
            return words(is_deb ? library.deb : library.conda);
        }
    }
    // Debian's policy names a library's package after it. conda has no such rule.
    return is_deb ? Strings{replace_all(lower(stem), "_", "-")} : Strings();
}

bool starts_with_any(const std::string &name, const Strings &starts)
{
    return any_of(starts, [&](const std::string &start) { return starts_with(name, start); });
}

bool is_declared(const std::string &soname, const Package &package, const Packages &given)
{
    const Package *holder =
        find_first(given, [&](const Package &other) { return has_library(other, soname); });
    if (holder != nullptr) {
        const Strings dependencies = all_dependencies(package, given);
        return has(dependencies, holder->name) || has(dependencies, soname);
    }
    // One of UCX's comes by the name of a package that is not at hand.
    const Strings providers = parse_library_name(soname) ? Strings() : providers_of(soname, package.format);
    // What another package happens to bring in does not count.
    return providers.empty() || any_of(package.dependencies, [&](const std::string &name) {
               return starts_with_any(name, providers);
           });
}

/// `dependency` is the name of a package, or in an RPM a soname.
bool brings_driver(const std::string &dependency)
{
    return (contains(dependency, ".so") && is_driver_library(dependency) &&
            !is_runtime_library(dependency)) ||
           any_of(known::module_entries, [&](const known::ModuleEntry &entry) {
               return starts_with_any(dependency, entry.driver_packages);
           });
}

void check_drivers(Check &check, const Package &package)
{
    Strings drivers;
    for (const std::string &dependency : package.dependencies) {
        if (brings_driver(dependency) && !has(drivers, dependency)) {
            drivers.push_back(dependency);
        }
    }
    // A conda environment lies beside the system's driver, and replaces nothing.
    if (!drivers.empty() && package.format != Package::Format::conda) {
        check.report(
            Severity::warning,
            "the package " + package.name + " pulls in a GPU driver, through " + abridge(drivers),
            "drop that dependency: the package manager would install a second driver over the node's");
    }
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
        check_drivers(check, package);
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
