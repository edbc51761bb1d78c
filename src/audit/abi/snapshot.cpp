#include "abi/model.h"
#include "common/disk.h"
#include "common/error.h"
#include "facts/names.h"

#include <fstream>
#include <nlohmann/json.hpp>

namespace ucxkit::audit::abi {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Type, text, shape, uses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Member, name, bit_offset, bits, type)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, header, bytes, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Enum, header, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Macro, header, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Library, soname, exports)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Abi, version, arch, libraries, has_headers, has_types, declared, records,
                                   enums, flags, skipped)

namespace {

constexpr const char *format_key = "ucx_abi_snapshot";
constexpr int format = 1;

/// An empty file, as mktemp leaves it, holds nothing to lose.
bool may_be_replaced(const std::string &file)
{
    if (!disk::is_file(file)) {
        return disk::kind_of(file) == disk::Kind::missing;
    }
    try {
        const std::string text = disk::read(file);
        return text.empty() || !parse_snapshot(text, file).libraries.empty();
    } catch (const InputError &) {
        return false;
    }
}

bool is_snapshot(const std::string &file)
{
    if (!disk::is_file(file)) {
        return false;
    }
    std::string start(64, ' ');
    std::ifstream(file, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
    return starts_with(trim(replace_all(start, "\xef\xbb\xbf", "")), "{");
}

} // namespace

Abi parse_snapshot(std::string_view text, const std::string &name)
{
    try {
        const auto snapshot = nlohmann::json::parse(text);
        if (snapshot.at(format_key) != format) {
            throw InputError(name,
                             "has a snapshot format that this ucx-audit does not know; use a newer one");
        }
        Abi abi = snapshot.get<Abi>();
        if (snapshot.contains("constants")) {
            abi.constants = snapshot.at("constants").get<std::map<std::string, std::string>>();
        }
        const auto is_ours = [](const auto &library) { return has(core_libraries, library.first); };
        if (abi.libraries.empty() || !all_of(abi.libraries, is_ours)) {
            throw InputError(name, "names no library, or one that is not UCX's; save the snapshot anew");
        }
        return abi;
    } catch (const nlohmann::json::exception &error) {
        throw InputError(name,
                         std::string("is not a whole ABI snapshot: ") + error.what() + "; save it again");
    }
}

void save_snapshot(const Abi &abi, const std::string &file)
{
    // The arguments are easily swapped.
    if (!may_be_replaced(file)) {
        throw InputError(file, "exists and is not a snapshot of this format; remove it or give another name");
    }
    nlohmann::json snapshot = abi;
    snapshot[format_key] = format;
    if (abi.constants) {
        snapshot["constants"] = *abi.constants;
    }
    // Through a link, the snapshot is replaced and the link stays.
    disk::write(disk::real_path(file).value_or(file),
                snapshot.dump(1, ' ', true, nlohmann::json::error_handler_t::replace) + "\n");
}

std::future<Abi> load(const std::string &target)
{
    return is_snapshot(target) ? std::async(std::launch::deferred, parse_snapshot, disk::read(target), target)
                               : extract(target);
}

} // namespace ucxkit::audit::abi
