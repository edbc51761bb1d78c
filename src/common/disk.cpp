#include "common/disk.h"

#include "common/error.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fmt/format.h>
#include <fstream>
#include <memory>
#include <openssl/evp.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace ucxkit::disk {
namespace {

constexpr size_t max_text_size = 64UL << 20U;
constexpr size_t max_settings_size = 1UL << 20U;

struct CloseFile {
    void operator()(FILE *file) const { static_cast<void>(fclose(file)); }
};

Strings names_in(const std::string &directory, std::error_code &error)
{
    Strings names;
    for (fs::directory_iterator entry(directory, error), end; !error && entry != end;
         entry.increment(error)) {
        names.push_back(entry->path().filename().string());
    }
    return names;
}

} // namespace

std::optional<Status> status_of(const std::string &path)
{
    struct stat file {};
    struct statvfs mount {};
    if (stat(path.c_str(), &file) != 0 || statvfs(path.c_str(), &mount) != 0) {
        return std::nullopt;
    }
    return Status{file.st_uid,
                  file.st_gid,
                  file.st_mode & ALLPERMS,
                  eaccess(path.c_str(), R_OK | W_OK) == 0,
                  uint64_t{mount.f_blocks} * mount.f_frsize,
                  uint64_t{mount.f_bavail} * mount.f_frsize};
}

Kind kind_of(const std::string &path)
{
    struct stat status {};
    if (lstat(path.c_str(), &status) != 0) {
        if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG) {
            return Kind::missing;
        }
        throw InputError(path, strerror(errno));
    }
    return S_ISREG(status.st_mode)   ? Kind::file
           : S_ISDIR(status.st_mode) ? Kind::directory
           : S_ISLNK(status.st_mode) ? Kind::link
                                     : Kind::other;
}

bool is_file(const std::string &path)
{
    std::error_code error;
    return fs::is_regular_file(path, error);
}

bool is_directory(const std::string &path)
{
    std::error_code error;
    return fs::is_directory(path, error);
}

std::optional<std::string> real_path(const std::string &path)
{
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    return error ? std::nullopt : std::optional(real.string());
}

std::string link_target(const std::string &path)
{
    return fs::read_symlink(path).string();
}

Strings list(const std::string &directory)
{
    std::error_code error;
    Strings names = names_in(directory, error);
    if (error) {
        throw InputError(directory, error.message());
    }
    std::sort(names.begin(), names.end());
    return names;
}

Strings list_as_stored(const std::string &directory)
{
    std::error_code ignored;
    return names_in(directory, ignored);
}

std::string identity_of(const std::string &path)
{
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || access(path.c_str(), R_OK) != 0) {
        return "";
    }
    return std::to_string(status.st_dev) + ":" + std::to_string(status.st_ino);
}

bool raises_privileges(const std::string &program)
{
    struct stat status {};
    struct statvfs mount {};
    if (stat(program.c_str(), &status) != 0 || statvfs(program.c_str(), &mount) != 0 ||
        (mount.f_flag & ST_NOSUID) != 0 || prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1) {
        return false;
    }
    const bool sets_user = (status.st_mode & S_ISUID) != 0 && status.st_uid != getuid();
    const bool sets_group =
        (status.st_mode & S_ISGID) != 0 && (status.st_mode & S_IXGRP) != 0 && status.st_gid != getgid();
    const bool adds_capabilities =
        getuid() != 0 && getxattr(program.c_str(), "security.capability", nullptr, 0) > 0;
    return sets_user || sets_group || adds_capabilities;
}

std::string read(const std::string &path)
{
    // Opening a pipe or a device could block for ever.
    if (!is_file(path)) {
        throw InputError(path, "is missing, or is not a regular file; check the path");
    }
    const std::unique_ptr<FILE, CloseFile> file(fopen(path.c_str(), "rbe"));
    std::string content;
    std::array<char, 16384> block{};
    while (file && feof(file.get()) == 0 && ferror(file.get()) == 0) {
        content.append(block.data(), fread(block.data(), 1, block.size(), file.get()));
        if (content.size() > max_text_size) {
            throw InputError(path, "is larger than the limit of 64 MiB for a text file");
        }
    }
    if (!file || ferror(file.get()) != 0) {
        throw InputError(path, strerror(errno));
    }
    return content;
}

std::string sha256_of(const std::string &path)
{
    // OpenSSL's configuration could have it load code.
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
    const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX *)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    if (!hash || EVP_DigestInit_ex(hash.get(), EVP_sha256(), nullptr) != 1) {
        throw InputError(path, "cannot be hashed: this libcrypto offers no SHA-256");
    }
    std::ifstream file(path, std::ios::binary);
    std::array<char, 65536> block;
    while (file.read(block.data(), block.size()).gcount() > 0) {
        EVP_DigestUpdate(hash.get(), block.data(), file.gcount());
    }
    if (!file.eof()) {
        throw InputError(path, strerror(errno));
    }
    std::array<unsigned char, 32> digest{};
    EVP_DigestFinal_ex(hash.get(), digest.data(), nullptr);
    std::string text;
    for (const unsigned byte : digest) {
        text += fmt::format("{:02x}", byte);
    }
    return text;
}

void check_size_of_settings(const std::string &path, const std::string &text)
{
    if (text.size() > max_settings_size) {
        throw InputError(path, "is larger than the limit of 1 MiB for settings; shorten it, or move it away");
    }
}

void write(const std::string &path, std::string_view content)
{
    std::error_code ignored;
    fs::create_directories(directory_of(path), ignored);
    const std::string draft = path + "." + std::to_string(getpid());
    const std::unique_ptr<FILE, CloseFile> file(fopen(draft.c_str(), "wbxe"));
    if (!file || fwrite(content.data(), 1, content.size(), file.get()) != content.size() ||
        fflush(file.get()) != 0 || rename(draft.c_str(), path.c_str()) != 0) {
        const std::string cause = strerror(errno);
        if (file) {
            fs::remove(draft, ignored);
        }
        throw InputError(path, "cannot be written: " + cause);
    }
}

std::string environment(const char *name)
{
    const char *value = getenv(name);
    return value == nullptr ? "" : value;
}

} // namespace ucxkit::disk
