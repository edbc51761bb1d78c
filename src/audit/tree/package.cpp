#include "tree/package.h"

#include "common/error.h"

#include <nlohmann/json.hpp>

namespace ucxkit::audit {
namespace {

constexpr size_t rpm_lead_size = 96;
constexpr size_t rpm_entry_size = 16;
constexpr size_t rpm_max_header_size = 64UL << 20U;
enum RpmTag { rpm_name = 1000, rpm_requires = 1049, rpm_recommends = 5046 };

size_t big_endian_at(std::string_view bytes, size_t offset)
{
    size_t number = 0;
    for (const char byte : bytes.substr(offset, 4)) {
        number = number << 8U | static_cast<unsigned char>(byte);
    }
    return number;
}

/// A table of entries (tag, type, offset, count), and the store that they point into.
struct RpmHeader {
    RpmHeader(std::istream &file, const std::string &name)
    {
        const auto take = [&](size_t size) {
            std::string bytes(size <= rpm_max_header_size ? size : 0, '\0');
            if (size > bytes.size() || !file.read(bytes.data(), static_cast<std::streamsize>(size))) {
                throw InputError(name, "is not a whole RPM: its header is cut off or corrupt; get it again");
            }
            return bytes;
        };
        const std::string start = take(16);
        table =
            take(starts_with(start, "\x8e\xad\xe8") ? big_endian_at(start, 8) * rpm_entry_size : SIZE_MAX);
        store = take(big_endian_at(start, 12));
    }

    Strings strings_of(RpmTag tag) const
    {
        Strings found;
        for (size_t entry = 0; entry < table.size() && found.empty(); entry += rpm_entry_size) {
            size_t at = big_endian_at(table, entry + 8);
            size_t count = big_endian_at(table, entry) == tag ? big_endian_at(table, entry + 12) : 0;
            for (; count > 0 && at < store.size(); count--) {
                at += found.emplace_back(store.c_str() + at).size() + 1;
            }
        }
        return found;
    }

    std::string table;
    std::string store;
};

/// "libc6 (>= 2.34)", "libibverbs.so.1()(64bit)" and "rdma-core >=51" each start with the name.
void add_dependency(std::string_view text, Package &package)
{
    text = trim(text);
    package.dependencies.emplace_back(text.substr(0, text.find_first_of(" (:<=>")));
}

} // namespace

void read_rpm_header(std::istream &file, Package &package)
{
    file.seekg(rpm_lead_size);
    const RpmHeader signature(file, package.file);
    file.ignore(static_cast<std::streamsize>((8 - signature.store.size() % 8) % 8));
    const RpmHeader header(file, package.file);
    package.format = Package::Format::rpm;
    package.name = join(header.strings_of(rpm_name), "");
    for (const RpmTag tag : {rpm_requires, rpm_recommends}) {
        for (const std::string &dependency : header.strings_of(tag)) {
            add_dependency(dependency, package);
        }
    }
}

void read_deb_control(std::string_view text, Package &package)
{
    package.format = Package::Format::deb;
    for (const std::string &line : lines_of(replace_all(text, "\n ", " "))) {
        const std::string field = lower(line.substr(0, line.find(':')));
        const std::string value = line.substr(line.find(':') + 1);
        if (field == "package") {
            package.name = trim(value);
        } else if (field == "depends" || field == "pre-depends" || field == "recommends") {
            for (const std::string &dependency : split(replace_all(value, "|", ","), ',')) {
                add_dependency(dependency, package);
            }
        }
    }
}

void read_conda_index(std::string_view text, Package &package)
{
    try {
        const auto index = nlohmann::json::parse(text);
        package.format = Package::Format::conda;
        package.name = index.at("name").get<std::string>();
        for (const std::string &dependency : index.value("depends", Strings())) {
            add_dependency(dependency, package);
        }
    } catch (const nlohmann::json::exception &error) {
        throw InputError(package.file, std::string("has a damaged info/index.json: ") + error.what());
    }
}

} // namespace ucxkit::audit
