#include "loader/system.h"

#include <cstdint>
#include <cstring>

namespace audit {
namespace {

template <typename Number> Number number_at(std::string_view bytes, size_t offset)
{
    Number number = 0;
    if (offset <= bytes.size() && bytes.size() - offset >= sizeof number) {
        memcpy(&number, bytes.data() + offset, sizeof number);
    }
    return number;
}

std::string string_at(std::string_view bytes, size_t offset)
{
    const std::string_view rest = bytes.substr(std::min(offset, bytes.size()), 4096);
    return std::string(rest.substr(0, rest.find('\0')));
}

Strings supported_hwcaps()
{
    Strings names;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw")) {
        names.emplace_back("x86-64-v4");
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma")) {
        names.emplace_back("x86-64-v3");
    }
    if (__builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt")) {
        names.emplace_back("x86-64-v2");
    }
#endif
    return names;
}

} // namespace

LoaderCache parse_loader_cache(std::string_view bytes, const Strings &hwcaps)
{
    constexpr size_t header_size = 48;
    constexpr size_t entry_size = 24;
    // An old table may come first. Offsets count from the new one's header.
    bytes.remove_prefix(std::min(bytes.find("glibc-ld.so.cache1.1"), bytes.size()));
    const size_t count = std::min<size_t>(number_at<uint32_t>(bytes, 20), bytes.size() / entry_size);
    std::map<std::string, std::multimap<size_t, std::string>> ranked;
    for (size_t entry = header_size; entry < header_size + count * entry_size; entry += entry_size) {
        const std::string path = string_at(bytes, number_at<uint32_t>(bytes, entry + 8));
        const auto level = std::find(hwcaps.begin(), hwcaps.end(), base_name(folder_of(path)));
        if (level != hwcaps.end() || !contains(path, "/glibc-hwcaps/")) {
            ranked[string_at(bytes, number_at<uint32_t>(bytes, entry + 4))].emplace(level - hwcaps.begin(),
                                                                                    path);
        }
    }
    LoaderCache cache;
    for (const auto &[name, paths] : ranked) {
        for (const auto &path : paths) {
            cache[name].push_back(path.second);
        }
    }
    return cache;
}

System::System(const FileSystem &files) : files_(files), hwcaps_(supported_hwcaps()) {}

const Binary *System::open(const std::string &path, const std::string &arch)
{
    if (!files_.is_elf(path)) {
        return nullptr;
    }
    std::unique_ptr<Binary> &binary = opened_[files_.real_path(path).value_or(path)];
    if (!binary) {
        binary = files_.open_binary(path, path);
    }
    return binary->arch == arch ? binary.get() : nullptr;
}

std::string System::find_in(const std::string &folder, const std::string &name, const std::string &arch)
{
    const std::string base = folder.empty() ? "." : folder;
    for (const std::string &level : hwcaps_) {
        std::string path = join({base, "glibc-hwcaps", level, name}, "/");
        if (open(path, arch) != nullptr) {
            return path;
        }
    }
    return open(base + "/" + name, arch) != nullptr ? base + "/" + name : "";
}

std::string System::find_in_cache(const std::string &name, const std::string &arch)
{
    if (!cache_) {
        const std::string file = "/etc/ld.so.cache";
        cache_ = files_.is_file(file) ? parse_loader_cache(files_.read(file), hwcaps_) : LoaderCache{};
    }
    for (const std::string &path : (*cache_)[name]) {
        if (open(path, arch) != nullptr) {
            return path;
        }
    }
    return "";
}

std::string System::find_in_default_folders(const std::string &name, const std::string &arch)
{
    const std::string multiarch = "/lib/" + triplet_of(arch);
    for (const std::string &folder :
         Strings{multiarch, "/usr" + multiarch, "/lib64", "/usr/lib64", "/lib", "/usr/lib"}) {
        std::string path = find_in(folder, name, arch);
        if (!path.empty()) {
            return path;
        }
    }
    return "";
}

std::string triplet_of(const std::string &arch)
{
    return replace_all(arch, "ppc", "powerpc") + "-linux-gnu";
}

Strings expand_search_path(const std::string &path, const std::string &origin)
{
    Strings folders = split(path, ':');
    for (std::string &folder : folders) {
        folder = replace_all(replace_all(folder, "${ORIGIN}", "$ORIGIN"), "$ORIGIN", origin);
    }
    return folders;
}

} // namespace audit
