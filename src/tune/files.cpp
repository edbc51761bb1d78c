#include "tune/files.h"

#include "common/disk.h"
#include "common/error.h"

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

namespace ucxkit::tune {
namespace {

namespace fs = std::filesystem;

/// Open for writing until it goes out of scope. If it could not be opened, each call on it fails.
struct Descriptor {
    explicit Descriptor(int opened) : number(opened) {}
    ~Descriptor() { close(number); }
    Descriptor(const Descriptor &) = delete;
    Descriptor &operator=(const Descriptor &) = delete;

    /// Writes the text from `start` on, at that same place in the file, and waits until the disk has it.
    bool store(std::string_view text, size_t start) const
    {
        while (start < text.size()) {
            const ssize_t count =
                pwrite(number, &text[start], text.size() - start, static_cast<off_t>(start));
            if (count <= 0) {
                return false;
            }
            start += count;
        }
        return fsync(number) == 0;
    }

    int number;
};

[[noreturn]] void cannot_write(const std::string &path, int cause, const std::string &state)
{
    throw InputError(path, "cannot be written: " + std::string(strerror(cause)) + "; " + state);
}

fs::path behind_links(const std::string &path)
{
    std::error_code error;
    const fs::path place = fs::weakly_canonical(fs::absolute(path), error);
    if (error) {
        cannot_write(path, error.value(), "name a file in a directory of yours");
    }
    // After "missing/..", the path may have come back to a link.
    return disk::real_path(place).value_or(place);
}

bool is_missing(const fs::path &path)
{
    return disk::kind_of(path) == disk::Kind::missing;
}

/// Whatever the umask: the jobs of all users must reach a node's ucx.conf.
void make_directories(const fs::path &directory)
{
    if (is_missing(directory)) {
        make_directories(directory.parent_path());
        const mode_t mask = umask(0);
        const int result = mkdir(directory.c_str(), 0755 | (ACCESSPERMS & ~mask));
        umask(mask);
        if (result != 0 && errno != EEXIST) {
            cannot_write(directory, errno, "create that directory, or name another file");
        }
    }
}

mode_t mode_for_new_file()
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0644 | (DEFFILEMODE & ~mask);
}

/// conda and uv install by hard links to a cache, which all their environments share.
bool is_linked_to_package_cache(fs::path path)
{
    for (; path.has_relative_path(); path = path.parent_path()) {
        if (path.filename() == "site-packages" || disk::is_directory(path / "conda-meta")) {
            return true;
        }
    }
    return false;
}

/// For a file that cannot be replaced. It grows first, so that a full disk shows before any old byte is lost.
void overwrite(const std::string &file, off_t old_size, const std::string &text, const std::string &draft)
{
    const Descriptor target(open(file.c_str(), O_WRONLY | O_CLOEXEC));
    if (target.number < 0 || !target.store(text, old_size)) {
        const int cause = errno;
        if (target.number < 0 || ftruncate(target.number, old_size) == 0) {
            unlink(draft.c_str());
            cannot_write(file, cause, "it is unchanged, so free some space or name another file");
        }
    } else if (target.store(text, 0) && ftruncate(target.number, static_cast<off_t>(text.size())) == 0 &&
               fsync(target.number) == 0) {
        unlink(draft.c_str());
        return;
    }
    cannot_write(file, errno, "it may be damaged, so copy " + draft + " over it");
}

} // namespace

bool is_conf_in_home(const std::string &path)
{
    const fs::path in_home = disk::environment("HOME") + "/ucx.conf";
    std::error_code ignored;
    return fs::equivalent(path, in_home, ignored) ||
           behind_links(path) == fs::weakly_canonical(in_home, ignored);
}

std::string open_for_writing(const std::string &path)
{
    const fs::path file = behind_links(path);
    const bool is_there = !is_missing(file);
    if (!file.has_filename() || (is_there && !disk::is_file(file))) {
        throw InputError(path, "is not a regular file; name one, such as DIRECTORY/ucx.conf");
    }
    fs::path directory = file.parent_path();
    while (is_missing(directory)) {
        directory = directory.parent_path();
    }
    // For root, access() also approves of places such as /proc.
    std::string probe = directory / ".ucx-tune.XXXXXX";
    if (const Descriptor created(mkstemp(probe.data())); created.number < 0) {
        cannot_write(directory, errno, "name a file in a directory of yours");
    }
    unlink(probe.c_str());
    if (is_there && access(file.c_str(), W_OK) != 0) {
        cannot_write(path, errno, "name a file of yours");
    }
    return is_there ? disk::read(file) : "";
}

void save(const std::string &path, const std::string &text)
{
    const fs::path file = behind_links(path);
    make_directories(file.parent_path());
    std::string draft = file.string() + ".XXXXXX";
    const Descriptor copy(mkstemp(draft.data()));
    if (copy.number < 0 || !copy.store(text, 0)) {
        const int cause = errno;
        if (copy.number >= 0) {
            unlink(draft.c_str());
        }
        cannot_write(path, cause, "it is unchanged, so free some space or name another file");
    }
    // A rename shows no reader half a file, but it would cut a hard link.
    struct stat old {};
    const bool is_new = stat(file.c_str(), &old) != 0;
    const bool has_same_owner = !is_new && fchown(copy.number, old.st_uid, old.st_gid) == 0;
    const bool can_replace =
        is_new || (old.st_nlink == 1 ? has_same_owner : is_linked_to_package_cache(file));
    if (can_replace) {
        // Some file systems have no modes.
        fchmod(copy.number, is_new ? mode_for_new_file() : old.st_mode & ALLPERMS);
    }
    if (!can_replace || rename(draft.c_str(), file.c_str()) != 0) {
        overwrite(file, old.st_size, text, draft);
    }
}

} // namespace ucxkit::tune
