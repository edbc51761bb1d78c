#pragma once

#include "common/disk.h"
#include "elf/binary.h"

namespace ucxkit::audit {

/// The one way from a tree or a check to files, so that a test can keep them in memory.
/// Each function behaves as its namesake in common/disk.h or Binary.
class FileSystem {
public:
    virtual ~FileSystem() = default;

    virtual disk::Kind kind_of(const std::string &path) const = 0;
    virtual std::optional<disk::Status> status_of(const std::string &path) const = 0;
    virtual bool is_file(const std::string &path) const = 0;
    virtual bool is_directory(const std::string &path) const = 0;
    virtual std::optional<std::string> real_path(const std::string &path) const = 0;
    virtual std::string link_target(const std::string &path) const = 0;
    virtual Strings list(const std::string &directory) const = 0;
    virtual Strings list_as_stored(const std::string &directory) const = 0;
    virtual std::string identity_of(const std::string &path) const = 0;
    virtual bool raises_privileges(const std::string &program) const = 0;
    virtual std::string sha256_of(const std::string &path) const = 0;
    virtual std::string read(const std::string &path) const = 0;
    virtual bool is_elf(const std::string &path) const = 0;
    virtual std::unique_ptr<Binary> open_binary(const std::string &path, const std::string &label) const = 0;
};

const FileSystem &this_machine();

/// The first of the directories in `search_path`, such as "/bin:/usr/bin", that has a file of that name.
std::optional<std::string> find_on_path(const FileSystem &files, const std::string &search_path,
                                        const std::string &name);

} // namespace ucxkit::audit
