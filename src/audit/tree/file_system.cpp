#include "tree/file_system.h"

#include "common/disk.h"

namespace ucxkit::audit {
namespace {

class Disk : public FileSystem {
public:
    disk::Kind kind_of(const std::string &path) const override { return disk::kind_of(path); }
    std::optional<disk::Status> status_of(const std::string &path) const override
    {
        return disk::status_of(path);
    }
    bool is_file(const std::string &path) const override { return disk::is_file(path); }
    bool is_directory(const std::string &path) const override { return disk::is_directory(path); }
    std::optional<std::string> real_path(const std::string &path) const override
    {
        return disk::real_path(path);
    }
    std::string link_target(const std::string &path) const override { return disk::link_target(path); }
    Strings list(const std::string &directory) const override { return disk::list(directory); }
    Strings list_as_stored(const std::string &directory) const override
    {
        return disk::list_as_stored(directory);
    }
    std::string identity_of(const std::string &path) const override { return disk::identity_of(path); }
    bool raises_privileges(const std::string &program) const override
    {
        return disk::raises_privileges(program);
    }
    std::string sha256_of(const std::string &path) const override { return disk::sha256_of(path); }
    std::string read(const std::string &path) const override { return disk::read(path); }
    bool is_elf(const std::string &path) const override { return Binary::is_elf(path); }
    std::unique_ptr<Binary> open_binary(const std::string &path, const std::string &label) const override
    {
        return std::make_unique<Binary>(path, label);
    }
};

} // namespace

const FileSystem &this_machine()
{
    static const Disk machine;
    return machine;
}

std::optional<std::string> find_on_path(const FileSystem &files, const std::string &search_path,
                                        const std::string &name)
{
    for (const std::string &directory : split(search_path, ':')) {
        if (files.is_file(directory + "/" + name)) {
            return directory;
        }
    }
    return std::nullopt;
}

} // namespace ucxkit::audit
