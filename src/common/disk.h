#pragma once

#include "common/text.h"

#include <cstdint>
#include <optional>

/// The few things that the tools ask of this machine's file system.
namespace ucxkit::disk {

enum class Kind { missing, file, directory, link, other };

struct Status {
    unsigned owner = 0;
    unsigned group = 0;
    unsigned mode = 0;
    /// Whether the kernel lets this process read and write it.
    bool is_open_to_us = false;
    /// Of its file system. Both are 0 for one with no limit.
    uint64_t total_bytes = 0;
    uint64_t free_bytes = 0;
};

/// Follows links. Nothing if the path leads nowhere.
std::optional<Status> status_of(const std::string &path);
/// Does not follow a final link. Throws if the path cannot be examined.
Kind kind_of(const std::string &path);
/// These two follow links, and never throw.
bool is_file(const std::string &path);
bool is_directory(const std::string &path);

std::optional<std::string> real_path(const std::string &path);
std::string link_target(const std::string &path);
/// Sorted names. Throws if the directory cannot be read.
Strings list(const std::string &directory);
/// The names in the file system's own order; none if the directory cannot be read.
Strings list_as_stored(const std::string &directory);
/// Equal for all names of one file, and empty if it cannot be opened for reading.
std::string identity_of(const std::string &path);
/// Whether the program would run with rights that this user lacks: set-user-ID, set-group-ID or capabilities.
bool raises_privileges(const std::string &program);
/// Throws unless this is a readable file of at most 64 MiB.
std::string read(const std::string &path);
/// In hexadecimal, as sha256sum prints it. Throws if the file cannot be read.
std::string sha256_of(const std::string &path);
/// Throws if the text is far too long for a file such as ucx.conf, each line of which is examined.
void check_size_of_settings(const std::string &path, const std::string &text);
/// Replaces the file in one step, and creates its directory.
void write(const std::string &path, std::string_view content);
std::string environment(const char *name);

} // namespace ucxkit::disk
