#include "checks/check.h"
#include "loader/module_loader.h"

namespace ucxkit::audit {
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
        if (is_called(entry, name) ? has(modules, ucx_name) || is_built_in(check.install, entry)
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
    return any_of(facts.transports, [&](const auto &module) {
        return any_of(module.second.value.value_or(Strings()),
                      [&](const std::string &name) { return starts_with(name + "_", start); });
    });
}

/// The usual path of a module that is shipped under no name that UCX opens, or "".
std::string lacking_name(const Install &install, const Binary &ucs, const std::string &stem)
{
    const std::string start = install.module_dir + "/lib" + stem;
    const Strings endings = module_endings(ucs, ucs.soname);
    const auto exists = [&](const std::string &ending) { return install.tree.has_file(start + ending); };
    return any_of(endings, exists) ? "" : start + endings.front();
}

/// The size of a variable whose name ends in `end`, or 0.
uint64_t size_of(const Binary &binary, std::string_view end)
{
    for (const auto &[name, symbol] : binary.exports) {
        if (starts_with(name, "uct_") && ends_with(name, end) && symbol.bytes != 0) {
            return symbol.bytes;
        }
    }
    return 0;
}

/// Modules use UCX's internal structs, so one of another build may resolve and still abort.
void check_same_build(Check &check, const Binary &ucs, const std::string &stem)
{
    const Binary &module = *check.install.library(stem);
    const Binary *uct = check.install.library("uct");
    const auto own = compiler_of(module).value;
    const auto rest = compiler_of(ucs).value;
    const std::string start = base_name(check.install.path_of(module)) + " is from another build: ";
    const std::string remedy = "reinstall UCX into an empty prefix, or remove that module";
    const std::string component = stem.substr(3) + "_component";
    if (uct != nullptr && size_of(module, component) != 0 && size_of(*uct, "_tcp_component") != 0 &&
        size_of(module, component) != size_of(*uct, "_tcp_component")) {
        check.error(start + "its uct" + component + " has another size than libuct expects", remedy);
    } else if (own && rest && !has(module.comments, compiler_line_of(ucs)) &&
               !has(ucs.comments, compiler_line_of(module)) && entry_of(stem) != nullptr) {
        check.error(start + "it was compiled by " + *own + ", and libucs by " + *rest, remedy);
    }
}

void report_plugin(Check &check, const Binary &ucs, const std::string &stem)
{
    const std::string start =
        base_name(check.install.path_of(*check.install.library(stem))) + " is a third party's plug-in";
    const std::string lacking = lacking_name(check.install, ucs, stem);
    if (!scans_for_modules(ucs)) {
        check.report(Severity::note, start + ", which this UCX does not load", "use UCX 1.22 or later");
    } else if (!lacking.empty()) {
        check.report(Severity::note, start + ", under a name that UCX does not open",
                     "link it as " + check.shown(lacking));
    } else {
        check.report(Severity::note, start, "rebuild it when you upgrade UCX");
    }
}

} // namespace

const RegisteredCheck modules_check("modules", [](Check &check) {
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
        const std::string lacking = ucs->is_archive ? "" : lacking_name(install, *ucs, module.stem);
        if (install.library(module.stem) == nullptr) {
            check.report(may_be_apart ? Severity::note : Severity::error,
                         module.host + " lists the module " + module_name(module.stem) +
                             ", which is not shipped",
                         may_be_apart ? "it may be in another package"
                                      : "ship it in " + check.shown(install.module_dir) +
                                            ", or UCX runs without it and says nothing");
        } else if (!lacking.empty()) {
            check.error("UCX opens the module " + module_name(module.stem) + " as " + check.shown(lacking) +
                            ", which does not exist",
                        "ship it under that name, or as a link");
        }
    }
    for (const std::string &stem : install.module_stems) {
        check_same_build(check, *ucs, stem);
        const bool host_absent = starts_with(stem, "ucx_perftest") || may_be_apart;
        if (has(check.facts.plugin_stems, stem)) {
            report_plugin(check, *ucs, stem);
        } else if (!has(listed, stem) && !ucs->is_archive && !host_absent) {
            check.report(Severity::warning,
                         "no library lists the module " + module_name(stem) +
                             (scans_for_modules(*ucs) ? ", and this UCX loads it all the same"
                                                      : ", so it is never loaded"),
                         "remove it, if it is left from another build");
        }
    }
});

} // namespace ucxkit::audit
