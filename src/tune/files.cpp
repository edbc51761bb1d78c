#include "files.h"

#include "base/disk.h"
#include "base/error.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

namespace tune {
namespace {

namespace disk = audit::disk;

std::string behind_links(const std::string &path)
{
    return disk::real_path(path).value_or(std::filesystem::absolute(path));
}

} // namespace

std::string open_for_writing(const std::string &path)
{
    const bool is_there = disk::kind_of(path) != disk::Kind::missing;
    if (is_there && !disk::is_file(path)) {
        throw audit::InputError(path, "is no regular file; name one, such as FOLDER/ucx.conf");
    }
    const std::string folder = audit::folder_of(behind_links(path));
    if (access(folder.c_str(), W_OK) != 0) {
        throw audit::InputError(folder, std::string(strerror(errno)) + "; name a file in a folder of yours");
    }
    if (is_there && access(path.c_str(), W_OK) != 0) {
        throw audit::InputError(path, std::string(strerror(errno)) + "; name a file of yours");
    }
    return is_there ? disk::read(path) : "";
}

void save(const std::string &path, const std::string &text)
{
    const std::string file = behind_links(path);
    const std::optional<disk::Status> before = disk::status_of(file);
    disk::write(file, text);
    if (before && (chmod(file.c_str(), before->mode & ALLPERMS) != 0 ||
                   chown(file.c_str(), before->owner, before->group) != 0)) {
        throw audit::InputError(path, "was written, but is now yours; give it back with chown");
    }
}

} // namespace tune
