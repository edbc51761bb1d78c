#include "loader/system.h"

namespace ucxkit::audit {
namespace {

/// The loader holds them as "/lib64/", "/usr/lib64/".
Strings default_directories_of(const Binary *loader, const std::string &arch)
{
    Strings directories;
    for (const std::string &path : loader == nullptr ? Strings() : loader->paths_ending_in("/")) {
        if (contains(path, "/lib") && !has(directories, directory_of(path))) {
            directories.push_back(directory_of(path));
        }
    }
    const std::string multiarch = "/lib/" + triplet_of(arch);
    return directories.empty()
               ? Strings{multiarch, "/usr" + multiarch, "/lib64", "/usr/lib64", "/lib", "/usr/lib"}
               : directories;
}

/// glibc-hwcaps came with glibc 2.33, and the legacy subdirectories went with 2.37.
Strings subdirectories_of(const Binary *loader, const Hardware &hardware)
{
    const bool has_levels = loader == nullptr || loader->holds("glibc-hwcaps");
    Strings subdirectories;
    for (const std::string &level : has_levels ? hardware.levels : Strings()) {
        subdirectories.push_back("glibc-hwcaps/" + level + "/");
    }
    if (!has_levels || (loader != nullptr && loader->holds("Legacy HWCAP"))) {
        append(subdirectories, legacy_subdirectories(hardware));
    }
    subdirectories.emplace_back();
    return subdirectories;
}

} // namespace

System::System(const FileSystem &files, const std::string &arch, const std::string &interpreter)
    : files_(files), arch_(arch), hardware_(hardware_of(arch))
{
    interpreter_ = open(interpreter.empty() ? architecture_named(arch).interpreter : interpreter);
    default_directories_ = default_directories_of(interpreter_.binary, arch);
    subdirectories_ = subdirectories_of(interpreter_.binary, hardware_);
}

Candidate System::open(const std::string &path)
{
    const std::string identity = files_.identity_of(path);
    if (identity.empty()) {
        return {path, nullptr, ""};
    }
    std::unique_ptr<Binary> &binary = opened_[identity];
    try {
        if (!binary) {
            binary = files_.open_binary(path, path);
        }
    } catch (const InputError &error) {
        return {path, nullptr, error.problem()};
    }
    if (binary->is_archive) {
        return {path, nullptr, "is a static archive"};
    }
    return {path, binary->arch == arch_ ? binary.get() : nullptr, ""};
}

Candidate System::open_library(const std::string &path)
{
    Candidate found = open(path);
    if (found.binary != nullptr && (!found.binary->is_dynamic || found.binary->is_program)) {
        return {path, nullptr,
                found.binary->is_program ? "is a program"
                                         : "has no dynamic section, like a file of debug information"};
    }
    return found;
}

const Strings &System::searched_below(const std::string &directory)
{
    const auto [known, is_new] = searched_below_.try_emplace(directory);
    if (is_new) {
        const std::string start =
            directory.empty() ? "./" : directory.substr(0, directory.find_last_not_of('/') + 1) + "/";
        for (const std::string &subdirectory : subdirectories_) {
            if (files_.is_directory(start + subdirectory)) {
                known->second.push_back(start + subdirectory);
            }
        }
    }
    return known->second;
}

Candidate System::find_in(const Strings &directories, const std::string &name)
{
    for (const std::string &directory : directories) {
        for (const std::string &place : searched_below(directory)) {
            if (Candidate found = open_library(place + name); found.ends_search()) {
                return found;
            }
        }
    }
    return {};
}

std::string System::cached_path_of(const std::string &name)
{
    if (!cache_) {
        const std::string file = "/etc/ld.so.cache";
        cache_ = files_.is_file(file) ? parse_loader_cache(files_.read(file), arch_, subdirectories_)
                                      : LoaderCache();
    }
    return (*cache_)[name];
}

bool System::is_in_default_directory(const std::string &path) const
{
    return any_of(default_directories_,
                  [&](const std::string &directory) { return is_within(path, directory); });
}

std::string System::expand(std::string path, const std::string &origin) const
{
    const std::string lib =
        default_directories_.front().substr(default_directories_.front().rfind("/lib") + 1);
    // ORIGIN comes last, since its value may hold a dollar sign.
    for (const auto &[token, value] : {std::pair<std::string, std::string>("LIB", lib),
                                       {"PLATFORM", hardware_.platform},
                                       {"ORIGIN", origin}}) {
        path = replace_all(replace_all(path, "${" + token + "}", "$" + token), "$" + token, value);
    }
    return path;
}

} // namespace ucxkit::audit
