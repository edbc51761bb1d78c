#include "abi/model.h"
#include "common/disk.h"
#include "common/error.h"
#include "facts/names.h"

#include <fstream>
#include <nlohmann/json.hpp>
#include <tuple>

namespace ucxkit::audit::abi {

namespace {

template <class Part, class Value> struct Field {
    const char *key;
    Value Part::*member;
};
template <class Part, class Value> Field(const char *, Value Part::*) -> Field<Part, Value>;

/// What a snapshot holds of each part. nlohmann's macro for this is newer than the version in RHEL 8.
auto fields_of(const Type & /*part*/)
{
    return std::tuple{Field{"text", &Type::text}, Field{"shape", &Type::shape}, Field{"uses", &Type::uses}};
}

auto fields_of(const Member & /*part*/)
{
    return std::tuple{Field{"name", &Member::name}, Field{"bit_offset", &Member::bit_offset},
                      Field{"bits", &Member::bits}, Field{"type", &Member::type}};
}

auto fields_of(const Record & /*part*/)
{
    return std::tuple{Field{"header", &Record::header}, Field{"bytes", &Record::bytes},
                      Field{"members", &Record::members}};
}

auto fields_of(const Enum & /*part*/)
{
    return std::tuple{Field{"header", &Enum::header}, Field{"values", &Enum::values}};
}

auto fields_of(const Macro & /*part*/)
{
    return std::tuple{Field{"header", &Macro::header}, Field{"value", &Macro::value}};
}

auto fields_of(const Library & /*part*/)
{
    return std::tuple{Field{"soname", &Library::soname}, Field{"exports", &Library::exports}};
}

auto fields_of(const Abi & /*part*/)
{
    return std::tuple{Field{"version", &Abi::version},     Field{"arch", &Abi::arch},
                      Field{"libraries", &Abi::libraries}, Field{"has_headers", &Abi::has_headers},
                      Field{"has_types", &Abi::has_types}, Field{"declared", &Abi::declared},
                      Field{"records", &Abi::records},     Field{"enums", &Abi::enums},
                      Field{"flags", &Abi::flags},         Field{"skipped", &Abi::skipped}};
}

} // namespace

template <class Part, class = decltype(fields_of(Part()))>
void to_json(nlohmann::json &json, const Part &part)
{
    std::apply([&](auto... field) { ((json[field.key] = part.*field.member), ...); }, fields_of(part));
}

template <class Part, class = decltype(fields_of(Part()))>
void from_json(const nlohmann::json &json, Part &part)
{
    std::apply([&](auto... field) { (json.at(field.key).get_to(part.*field.member), ...); }, fields_of(part));
}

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
