#pragma once

#include "base/text.h"

#include <optional>

/// The few things that ucx-audit asks of this machine's file system.
namespace audit::disk {

enum class Kind { missing, file, folder, link, other };

/// Does not follow a final link. Throws if the path cannot be examined.
Kind kind_of(const std::string &path);
/// These two follow links, and never throw.
bool is_file(const std::string &path);
bool is_folder(const std::string &path);

std::optional<std::string> real_path(const std::string &path);
std::string link_target(const std::string &path);
/// Sorted names. Throws if the folder cannot be read.
Strings list(const std::string &folder);
/// Throws unless this is a readable file of at most 64 MiB.
std::string read(const std::string &path);
/// Replaces the file in one step, and creates its folder.
void write(const std::string &path, std::string_view content);
std::string environment(const char *name);

/// A folder that only this process uses, removed with the object.
class PrivateFolder {
public:
    PrivateFolder();
    ~PrivateFolder();
    PrivateFolder(const PrivateFolder &) = delete;
    PrivateFolder &operator=(const PrivateFolder &) = delete;

    const std::string &path() const { return path_; }

private:
    std::string path_;
};

} // namespace audit::disk
