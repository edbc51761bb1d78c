#include "facts/facts.h"

namespace ucxkit::audit {

// A library that loads modules holds their names as one string, ":ib:rdmacm:cma".
Strings modules_listed_in(const Binary &host, const std::string &framework, const Strings &shipped)
{
    Strings best;
    for (const std::string &text : host.strings_with(":")) {
        // Up to three bytes of a neighbour may look like text.
        const size_t start = text.find(':');
        const Strings names = split(text.substr(start + 1), ':');
        const auto plain = [](const std::string &name) {
            return !name.empty() && all_of(name, is_identifier);
        };
        // This tells such a list from other text.
        const auto familiar = [&](const std::string &name) {
            return entry_of(framework + "_" + name) != nullptr || has(shipped, framework + "_" + name);
        };
        if (start <= 3 && names.size() > best.size() && all_of(names, plain) && any_of(names, familiar)) {
            best = names;
        }
    }
    return best;
}

std::vector<ListedModule> find_listed_modules(const Install &install)
{
    Strings frameworks{"ucm", "ucs", "uct", "ucx_perftest"};
    // The benchmark's modules hold a copy of its own list.
    std::copy_if(install.module_stems.begin(), install.module_stems.end(), std::back_inserter(frameworks),
                 [](const std::string &stem) { return !starts_with(stem, "ucx_perftest"); });
    std::vector<ListedModule> listed;
    for (const std::string &framework : frameworks) {
        const Binary *host =
            framework == "ucx_perftest" ? install.program(framework) : install.library(framework);
        if (host == nullptr || (framework != "ucs" && !has(host->imports, "ucs_load_modules"))) {
            continue;
        }
        for (const std::string &name : modules_listed_in(*host, framework, install.module_stems)) {
            listed.push_back({framework + "_" + name, base_name(install.path_of(*host))});
        }
    }
    return listed;
}

// A module of UCX's is one that we know, or that the library which loads it lists. Where that library
// may be in another package, nothing tells.
Strings find_plugins(const Install &install, const std::vector<ListedModule> &listed)
{
    Strings stems;
    for (const std::string &stem : install.module_stems) {
        const std::string framework = stem.substr(0, stem.rfind('_'));
        const bool has_host = install.library(framework) != nullptr || install.program(framework) != nullptr;
        const auto is_it = [&](const ListedModule &module) { return module.stem == stem; };
        if ((has_host || !install.tree.is_split_package()) && !install.library(stem)->is_archive &&
            entry_of(stem) == nullptr && none_of(listed, is_it)) {
            stems.push_back(stem);
        }
    }
    return stems;
}

Strings transports_in(const Binary &library)
{
    constexpr std::string_view start = "uct_";
    constexpr std::string_view end = "_tl";
    Strings names;
    for (const auto &each : library.exports) {
        const std::string_view symbol = each.first;
        if (starts_with(symbol, start) && ends_with(symbol.substr(start.size()), end)) {
            names.emplace_back(symbol.substr(start.size(), symbol.size() - start.size() - end.size()));
        }
    }
    std::sort(names.begin(), names.end());
    return names;
}

std::map<std::string, Fact<Strings>> find_transports(const Install &install)
{
    std::map<std::string, Fact<Strings>> transports;
    for (const known::ModuleEntry &entry : known::module_entries) {
        if (!entry.needs_transport) {
            continue;
        }
        const std::string &stem = entry.files.front();
        Strings names;
        for (const std::string &module : install.module_stems) {
            if (starts_with(module + "_", stem + "_")) {
                append(names, transports_in(*install.library(module)));
            }
        }
        std::sort(names.begin(), names.end());
        transports[module_name(stem)] = {names, "the symbols uct_NAME_tl in lib" + stem + " and its modules"};
    }
    return transports;
}

} // namespace ucxkit::audit
