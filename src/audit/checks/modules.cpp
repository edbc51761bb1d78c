#include "base/known.h"
#include "checks/check.h"

namespace audit {
namespace {

bool is_built_in(const Install &install, const known::ModuleEntry &entry)
{
    const Binary *host = install.library(entry.built_into);
    return host != nullptr && has(host->imports, entry.symbol);
}

/// Takes UCX's name for a module, that name without its parent's, or configure's.
bool is_present(const Check &check, const std::string &wanted)
{
    const std::string name = replace_all(wanted, "_", "-");
    const Strings modules = check.facts.modules.value.value_or(Strings{});
    for (const known::ModuleEntry &entry : known::module_entries) {
        const std::string ucx_name = entry.files.empty() ? entry.name : module_name(entry.files.front());
        const bool is_meant = name == entry.name || name == ucx_name;
        if (is_meant ? has(modules, ucx_name) || is_built_in(check.install, entry)
                     : has(modules, ucx_name + "-" + name)) {
            return true;
        }
    }
    return has(modules, name);
}

/// Takes a transport's name, or its first word: rc stands for rc_verbs and its kin.
bool has_transport(const Facts &facts, const std::string &wanted)
{
    const std::string start = replace_all(wanted, "-", "_") + "_";
    for (const auto &module : facts.transports) {
        for (const std::string &name : module.second.value.value_or(Strings{})) {
            if (starts_with(name + "_", start)) {
                return true;
            }
        }
    }
    return false;
}

/// UCX opens libFRAMEWORK_MODULE with the ending of the libucs that was loaded.
bool is_loadable(const Check &check, const Binary &ucs, const std::string &stem, std::string &expected)
{
    const auto name = parse_library_name(ucs.soname);
    const std::string ending = name ? name->extension : ".so.0";
    const std::string start = check.install.module_dir + "/lib" + stem;
    // --with-soname-suffix tells the loader of the new names; renaming for a wheel does not.
    const bool knows_suffix = !check.install.suffix.empty() && ucs.holds(check.install.suffix.substr(1));
    expected = start + (knows_suffix ? check.install.suffix : "") + ending;
    return check.install.tree.has_file(expected) || check.install.tree.has_file(start + ending);
}

} // namespace

void check_modules(Check &check)
{
    const Install &install = check.install;
    for (const std::string &wanted : check.demands.modules) {
        if (wanted != "none" && !is_present(check, wanted) && !has_transport(check.facts, wanted)) {
            check.error("the module " + wanted + " is missing", "add its package, or rebuild UCX with it");
        }
    }
    const Binary *ucs = install.library("ucs");
    if (ucs == nullptr) {
        return check.skip("libucs is missing");
    }
    const bool may_be_apart = install.tree.is_split_package() || has(check.demands.modules, "none");
    Strings listed;
    for (const ListedModule &module : check.facts.listed_modules) {
        listed.push_back(module.stem);
        std::string expected;
        if (install.library(module.stem) == nullptr) {
            check.report(
                may_be_apart ? Severity::note : Severity::error,
                module.host + " lists the module " + module_name(module.stem) + ", which is not shipped",
                may_be_apart
                    ? "it may be in another package"
                    : "ship it in " + install.module_dir + ", or UCX runs without it and says nothing");
        } else if (!ucs->is_archive && !is_loadable(check, *ucs, module.stem, expected)) {
            check.error("UCX opens the module " + module_name(module.stem) + " as " + expected +
                            ", which does not exist",
                        "ship it under that name, or as a link");
        }
    }
    for (const std::string &stem : install.module_stems) {
        const bool host_absent = starts_with(stem, "ucx_perftest") || may_be_apart;
        if (!has(listed, stem) && !ucs->is_archive && !host_absent) {
            check.report(Severity::warning,
                         "no library lists the module " + module_name(stem) + ", so it is never loaded",
                         "remove it, if it is left from another build");
        }
    }
}

} // namespace audit
