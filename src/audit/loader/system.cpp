#include "loader/system.h"

#include "base/error.h"
#include "loader/architectures.h"

namespace audit {
namespace {

/// The loader holds them as "/lib64/", "/usr/lib64/".
Strings default_folders_of(const Binary *loader, const std::string &arch)
{
    Strings folders;
    for (const std::string &path : loader == nullptr ? Strings() : loader->paths_ending_in("/")) {
        if (contains(path, "/lib") && !has(folders, folder_of(path))) {
            folders.push_back(folder_of(path));
        }
    }
    const std::string multiarch = "/lib/" + triplet_of(arch);
    return folders.empty()
               ? Strings{multiarch, "/usr" + multiarch, "/lib64", "/usr/lib64", "/lib", "/usr/lib"}
               : folders;
}

/// glibc-hwcaps came with glibc 2.33, and the legacy subfolders went with 2.37.
Strings subfolders_of(const Binary *loader, const Hardware &hardware)
{
    const bool has_levels = loader == nullptr || loader->holds("glibc-hwcaps");
    Strings subfolders;
    for (const std::string &level : has_levels ? hardware.levels : Strings()) {
        subfolders.push_back("glibc-hwcaps/" + level + "/");
    }
    if (!has_levels || (loader != nullptr && loader->holds("Legacy HWCAP"))) {
        append(subfolders, legacy_subfolders(hardware));
    }
    subfolders.emplace_back();
    return subfolders;
}

} // namespace

System::System(const FileSystem &files, const std::string &arch, const std::string &interpreter)
    : files_(files), arch_(arch), hardware_(hardware_of(arch))
{
    interpreter_ =
        open(interpreter.empty() ? std::string(architecture_named(arch).interpreter) : interpreter);
    default_folders_ = default_folders_of(interpreter_.binary, arch);
    subfolders_ = subfolders_of(interpreter_.binary, hardware_);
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

const Strings &System::searched_below(const std::string &folder)
{
    const auto [known, is_new] = searched_below_.try_emplace(folder);
    if (is_new) {
        const std::string start =
            folder.empty() ? "./" : folder.substr(0, folder.find_last_not_of('/') + 1) + "/";
        for (const std::string &subfolder : subfolders_) {
            if (files_.is_folder(start + subfolder)) {
                known->second.push_back(start + subfolder);
            }
        }
    }
    return known->second;
}

Candidate System::find_in(const Strings &folders, const std::string &name)
{
    for (const std::string &folder : folders) {
        for (const std::string &place : searched_below(folder)) {
            Candidate found = open_library(place + name);
            if (found.ends_search()) {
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
        cache_ =
            files_.is_file(file) ? parse_loader_cache(files_.read(file), arch_, subfolders_) : LoaderCache();
    }
    return (*cache_)[name];
}

bool System::is_in_default_folder(const std::string &path) const
{
    return std::any_of(default_folders_.begin(), default_folders_.end(),
                       [&](const std::string &folder) { return is_within(path, folder); });
}

std::string System::expand(std::string path, const std::string &origin) const
{
    const std::string lib = default_folders_.front().substr(default_folders_.front().rfind("/lib") + 1);
    // ORIGIN comes last, since its value may hold a dollar sign.
    for (const auto &[token, value] : {std::pair<std::string, std::string>("LIB", lib),
                                       {"PLATFORM", hardware_.platform},
                                       {"ORIGIN", origin}}) {
        path = replace_all(replace_all(path, "${" + token + "}", "$" + token), "$" + token, value);
    }
    return path;
}

} // namespace audit
