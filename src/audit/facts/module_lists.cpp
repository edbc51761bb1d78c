// A library that loads modules holds their names as one string, ":ib:rdmacm:cma".
#include "facts/facts.h"

namespace ucxkit::audit {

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

} // namespace ucxkit::audit
