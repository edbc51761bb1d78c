#include "loader/binding.h"

#include "facts/names.h"

namespace ucxkit::audit {
namespace {

bool defines(const Binary &binary, const Import &import)
{
    const auto [first, last] = binary.exports.equal_range(import.name);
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
    // A library that is only presumed may define anything of its own kind.
    bool knows_ours = true;
    bool knows_others = true;
    std::vector<const Binary *> binaries;
    for (const Object *other : scope) {
        if (other->binary == nullptr) {
            knows_others = false;
            knows_ours &= !parse_library_name(base_name(other->path));
        } else if (other != &object) {
            binaries.push_back(other->binary);
        }
    }
    Fault ours{Fault::Kind::lacks_symbols, base_name(object.path), "", "", "", {}, false};
    Fault others = ours;
    for (const Import &import : object.binary->imports) {
        const bool is_ours = is_ucx_symbol(import.name);
        const auto defines_it = [&](const Binary *binary) { return defines(*binary, import); };
        if ((is_ours ? knows_ours : knows_others) && none_of(binaries, defines_it)) {
            Fault &fault = is_ours ? ours : others;
            fault.symbols.emplace_back(import.name);
            fault.stops_load |= binds_now || object.binary->binds_now || !import.is_lazy;
        }
    }
    std::vector<Fault> faults;
    for (const Fault &fault : {ours, others}) {
        if (!fault.symbols.empty()) {
            faults.push_back(fault);
        }
    }
    return faults;
}

} // namespace ucxkit::audit
