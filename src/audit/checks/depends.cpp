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

/// "libbfd" for libbfd-2.40-system.so.
std::string bare_name(const std::string &soname)
{
    return soname.substr(0, soname.find_first_of("-."));
}

/// The starts of the names of packages that have this library. Empty if no package need be named.
std::optional<Strings> known_providers_of(const std::string &soname, Package::Format format)
{
    if (format == Package::Format::rpm) {
        return Strings{soname};
    }
    const bool is_deb = format == Package::Format::deb;
    if (const known::ModuleEntry *entry = entry_with_library(soname)) {
        return is_deb ? entry->deb_depends : entry->conda;
    }
    for (const SystemLibrary &library : system_libraries) {
        if (has(words(library.stems), bare_name(soname))) {
            return words(is_deb ? library.deb : library.conda);
        }
    }
    return std::nullopt;
}

bool starts_with_any(const std::string &name, const Strings &starts)
{
    return any_of(starts, [&](const std::string &start) { return starts_with(name, start); });
}

/// What another package happens to bring in does not count.
bool depends_on_any(const Package &package, const Strings &starts)
{
    return any_of(package.dependencies,
                  [&](const std::string &name) { return starts_with_any(name, starts); });
}

enum class Declared { yes, no, doubtful };

/// A deb is named after its main library, but may hold others: libmpich12 has libmpichfort.
Declared guess_for_deb(const std::string &soname, const Package &package, const Packages &given)
{
    if (depends_on_any(package, {replace_all(lower(bare_name(soname)), "_", "-")})) {
        return Declared::yes;
    }
    const auto may_hold_it = [&](const std::string &name) {
        return !starts_with_any(name, {"libc6", "libgcc", "libgomp", "libstdc++"}) &&
               none_of(given, [&](const Package &other) { return other.name == name; });
    };
    return any_of(package.dependencies, may_hold_it) ? Declared::doubtful : Declared::no;
}

Declared how_declared(const std::string &soname, const Package &package, const Packages &given)
{
    const Package *holder =
        find_first(given, [&](const Package &other) { return has_library(other, soname); });
    if (holder != nullptr) {
        const Strings dependencies = all_dependencies(package, given);
        return has(dependencies, holder->name) || has(dependencies, soname) ? Declared::yes : Declared::no;
    }
    // One of UCX's comes by the name of a package that is not at hand.
    if (parse_library_name(soname)) {
        return Declared::yes;
    }
    if (const auto providers = known_providers_of(soname, package.format)) {
        return providers->empty() || depends_on_any(package, *providers) ? Declared::yes : Declared::no;
    }
    // conda has no rule for the name of a library's package.
    return package.format == Package::Format::deb ? guess_for_deb(soname, package, given) : Declared::yes;
}

void check_declared(Check &check, const Package &package)
{
    const Install &install = check.install;
    std::map<Declared, Strings> sonames;
    for (const Binary *binary : install.binaries()) {
        for (const std::string &soname :
             has(package.files, install.path_of(*binary)) ? binary->needed : Strings()) {
            Strings &alike = sonames[how_declared(soname, package, install.tree.packages())];
            if (!is_driver_library(soname) && !has(alike, soname)) {
                alike.push_back(soname);
            }
        }
    }
    const std::string links = "the package " + package.name + " links ";
    if (!sonames[Declared::no].empty()) {
        check.error(links + abridge(sonames[Declared::no]) + ", which it does not depend on",
                    "declare the dependency, or let the packaging tool find it");
    }
    if (!sonames[Declared::doubtful].empty()) {
        check.report(
            Severity::warning,
            links + abridge(sonames[Declared::doubtful]) + ", but depends on no package of such a name",
            "find the library's package with 'dpkg -S', and declare it unless it is a dependency already");
    }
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
    const Packages &given = check.install.tree.packages();
    const auto is_told = [](const Package &package) { return package.format != Package::Format::untold; };
    if (none_of(given, is_told)) {
        return check.skip("only an .rpm, a .deb or a conda package tells what it depends on");
    }
    for (const Package &package : given) {
        if (is_told(package)) {
            check_declared(check, package);
            check_drivers(check, package);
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
