// A module exports uct_NAME_tl for each transport that it holds.
#include "facts/facts.h"

namespace ucxkit::audit {
namespace {

/// In the module with that stem, and in those whose stems start with it.
Strings transports_below(const Install &install, const std::string &stem)
{
    Strings names;
    for (const std::string &module : install.module_stems) {
        if (starts_with(module + "_", stem + "_")) {
            append(names, transports_in(*install.library(module)));
        }
    }
    std::sort(names.begin(), names.end());
    return names;
}

} // namespace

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
        if (entry.needs_transport) {
            const std::string &stem = entry.files.front();
            transports[module_name(stem)] = {transports_below(install, stem),
                                             "the symbols uct_NAME_tl in lib" + stem + " and its modules"};
        }
    }
    return transports;
}

} // namespace ucxkit::audit
