#include "loader/process.h"

namespace ucxkit::audit {
namespace {

bool defines(const Object &object, const Import &import)
{
    // A library that is only presumed may define anything of its own kind.
    if (object.binary == nullptr) {
        return !is_ucx_symbol(import.name) || parse_library_name(base_name(object.path));
    }
    const auto [first, last] = object.binary->exports.equal_range(import.name);
    return std::any_of(first, last, [&](const auto &found) {
        return import.version.empty() || found.second.version.empty() ||
               found.second.version == import.version;
    });
}

} // namespace

std::vector<Fault> version_faults(const Object &object, const std::vector<Object> &process)
{
    std::vector<Fault> faults;
    for (const VersionNeed &need : object.binary->version_needs) {
        const Object *library =
            find_first(process, [&](const Object &other) { return has(other.names, need.library); });
        // The loader takes a library with no versions at all for one with every version.
        if (library == nullptr || library->binary == nullptr || library->binary->versions.empty() ||
            has(library->binary->versions, need.version)) {
            continue;
        }
        if (faults.empty() || faults.back().library != need.library) {
            faults.push_back({Fault::Kind::lacks_version, base_name(object.path), std::string(need.library),
                              library->path});
        }
        faults.back().detail = std::max(faults.back().detail, std::string(need.version), is_older);
    }
    return faults;
}

std::vector<Fault> symbol_faults(const Object &object, const std::vector<const Object *> &scope,
                                 bool binds_now)
{
    std::vector<Fault> faults;
    for (const bool is_ours : {true, false}) {
        Fault fault{Fault::Kind::lacks_symbols, base_name(object.path), "", "", "", {}, false};
        for (const Import &import : object.binary->imports) {
            const auto defines_it = [&](const Object *other) {
                return other != &object && defines(*other, import);
            };
            if (is_ucx_symbol(import.name) == is_ours && none_of(scope, defines_it)) {
                fault.symbols.emplace_back(import.name);
                fault.stops_load |= binds_now || object.binary->binds_now || !import.is_lazy;
            }
        }
        if (!fault.symbols.empty()) {
            faults.push_back(fault);
        }
    }
    return faults;
}

} // namespace ucxkit::audit
