#include "checks/check.h"
#include "loader/system.h"

#include <set>

namespace audit {
namespace {

/// Everything that one binary can take symbols from.
struct Scope {
    std::vector<const Binary *> binaries;
    /// Needed directly, and not found.
    Strings missing;
    /// Something else that the package manager, or a GPU's driver, will bring.
    bool open_ended = false;
};

class Resolver {
public:
    explicit Resolver(const Check &check)
        : check_(check), install_(check.install), system_(check.install.tree.files())
    {
        const std::string arch = check.facts.arch.value.value_or("");
        // This machine's libraries say nothing of the one that a package or a cross build is for.
        uses_system = !check.demands.packaged && install_.tree.machine() != nullptr &&
                      !find_on_system("libc.so.6", arch).empty();
    }

    Scope scope_of(const Binary &binary)
    {
        // libucm and the benchmark's modules count on what their process has loaded.
        Scope scope{{&binary}, {}, false};
        for (const char *stem : core_libraries) {
            add(scope, install_.library(stem));
        }
        if (starts_with(base_name(install_.path_of(binary)), "libucx_perftest")) {
            add(scope, install_.program("ucx_perftest"));
        }
        for (size_t i = 0; i < scope.binaries.size(); i++) {
            for (const std::string &name : scope.binaries[i]->needed) {
                const Binary *found = find(name, *scope.binaries[i]);
                add(scope, found);
                scope.open_ended |= found == nullptr;
                if (found == nullptr && i == 0) {
                    scope.missing.push_back(name);
                }
            }
        }
        return scope;
    }

    bool uses_system = false;

private:
    static void add(Scope &scope, const Binary *binary)
    {
        if (binary != nullptr && !has(scope.binaries, binary)) {
            scope.binaries.push_back(binary);
        }
    }

    std::string find_on_system(const std::string &name, const std::string &arch)
    {
        const std::string path = system_.find_in_cache(name, arch);
        return path.empty() ? system_.find_in_default_folders(name, arch) : path;
    }

    const Binary *find(const std::string &name, const Binary &user)
    {
        // Another UCX on this machine must not stand in for a missing part of this one.
        if (const auto ours = parse_library_name(name)) {
            return install_.library(ours->stem);
        }
        const Binary *beside =
            system_.open(install_.tree.locate(install_.libdir + "/" + name).value_or(""), user.arch);
        if (beside != nullptr || !uses_system) {
            return beside;
        }
        Strings folders =
            expand_search_path(user.runpath.value_or(user.rpath.value_or("")), folder_of(user.file));
        folders.insert(folders.end(), check_.demands.library_path.begin(), check_.demands.library_path.end());
        for (const std::string &folder : folders) {
            const std::string path = starts_with(folder, "/") || has(check_.demands.library_path, folder)
                                         ? system_.find_in(folder, name, user.arch)
                                         : "";
            if (!path.empty()) {
                return system_.open(path, user.arch);
            }
        }
        return system_.open(find_on_system(name, user.arch), user.arch);
    }

    const Check &check_;
    const Install &install_;
    System system_;
};

/// Returns whether one of UCX's own libraries is among the missing.
bool report_missing(Check &check, const std::string &name, const Strings &missing, bool uses_system)
{
    bool lacks_ucx = false;
    for (const std::string &library : missing) {
        const auto ours = parse_library_name(library);
        lacks_ucx |= ours.has_value();
        if (is_driver_library(library)) {
            continue;
        }
        if (ours && ours->is_module() && check.install.tree.is_split_package()) {
            check.report(Severity::note, name + " needs " + library, "it may be in another package");
        } else if (ours || uses_system) {
            check.error(name + " needs " + library + ", which is not found",
                        "install it; if it is somewhere else, give --library-path");
        }
    }
    return lacks_ucx;
}

} // namespace

void check_symbols(Check &check)
{
    if (check.demands.static_only) {
        return check.skip("static libraries are resolved when a program is linked");
    }
    Resolver resolver(check);
    for (const Binary *binary : check.install.binaries()) {
        if (binary->is_archive) {
            continue;
        }
        const std::string name = base_name(check.install.path_of(*binary));
        const Scope scope = resolver.scope_of(*binary);
        if (report_missing(check, name, scope.missing, resolver.uses_system)) {
            continue;
        }
        Strings ours;
        Strings others;
        for (const std::string_view symbol : binary->imports) {
            const auto defines = [&](const Binary *other) { return other->exports.count(symbol) != 0; };
            if (std::none_of(scope.binaries.begin(), scope.binaries.end(), defines)) {
                (is_ucx_symbol(symbol) ? ours : others).emplace_back(symbol);
            }
        }
        if (!ours.empty()) {
            check.error(name + " needs " + abridge(ours) + ", which this UCX does not define",
                        "the tree mixes two builds or versions; reinstall it into an empty prefix");
        }
        if (!others.empty() && !scope.open_ended) {
            check.error(name + " needs " + abridge(others) + ", which its libraries do not define",
                        "install the versions that it was built against, or rebuild it");
        }
    }
    if (!resolver.uses_system) {
        check.skip("only UCX's own symbols were resolved: the other libraries are another machine's");
    }
}

} // namespace audit
