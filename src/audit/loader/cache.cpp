#include "loader/system.h"

#include <bitset>
#include <climits>

namespace ucxkit::audit {
namespace {

/// The path to which a word of the cache points.
std::string path_at(std::string_view bytes, size_t word)
{
    const size_t start = record_at<uint32_t>(bytes, word);
    return std::string(string_at(bytes.substr(0, start + PATH_MAX), start));
}

/// An entry's hardware word marks glibc-hwcaps/NAME, or has one bit for each legacy directory.
std::string subdirectory_of(const std::string &path, uint64_t hardware)
{
    const bool is_level = (hardware >> 62U) == 1;
    std::string subdirectory;
    std::string directory = directory_of(path);
    for (size_t depth = is_level ? 2 : std::bitset<64>(hardware).count(); depth > 0; depth--) {
        subdirectory.insert(0, base_name(directory) + "/");
        directory = directory_of(directory);
    }
    return subdirectory;
}

} // namespace

LoaderCache parse_loader_cache(std::string_view bytes, const std::string &arch, const Strings &subdirectories)
{
    constexpr size_t header_size = 48;
    constexpr size_t entry_size = 24;
    // An old table may come first. Offsets count from the new one's header.
    bytes.remove_prefix(std::min(bytes.find("glibc-ld.so.cache1.1"), bytes.size()));
    const size_t count = std::min<size_t>(record_at<uint32_t>(bytes, 20), bytes.size() / entry_size);
    const uint32_t flags = architecture_named(arch).cache_flags;
    LoaderCache cache;
    std::map<std::string, std::ptrdiff_t> ranks;
    for (size_t entry = header_size; entry < header_size + count * entry_size; entry += entry_size) {
        const std::string path = path_at(bytes, entry + 8);
        const std::string subdirectory = subdirectory_of(path, record_at<uint64_t>(bytes, entry + 16));
        const auto place = std::find(subdirectories.begin(), subdirectories.end(), subdirectory);
        if (place == subdirectories.end() || (flags != 0 && record_at<uint32_t>(bytes, entry) != flags)) {
            continue;
        }
        // The best level wins; among the rest, the first entry.
        const auto rank = (starts_with(subdirectory, "glibc-hwcaps/") ? place : subdirectories.end()) -
                          subdirectories.begin();
        const auto [best, is_new] = ranks.emplace(path_at(bytes, entry + 4), rank);
        if (is_new || rank < best->second) {
            best->second = rank;
            cache[best->first] = path;
        }
    }
    return cache;
}

} // namespace ucxkit::audit
