#include "tree/file_system.h"

#include "base/sha256.h"

namespace audit {
namespace {

class Disk : public FileSystem {
public:
    disk::Kind kind_of(const std::string &path) const override { return disk::kind_of(path); }
    std::optional<disk::Status> status_of(const std::string &path) const override
    {
        return disk::status_of(path);
    }
    bool is_file(const std::string &path) const override { return disk::is_file(path); }
    bool is_folder(const std::string &path) const override { return disk::is_folder(path); }
    std::optional<std::string> real_path(const std::string &path) const override
    {
        return disk::real_path(path);
    }
    std::string link_target(const std::string &path) const override { return disk::link_target(path); }
    Strings list(const std::string &folder) const override { return disk::list(folder); }
    Strings list_as_stored(const std::string &folder) const override { return disk::list_as_stored(folder); }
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

} // namespace audit
