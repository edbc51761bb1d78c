// libarchive hashes a file only to describe it in the mtree format. That spares every user a crypto library's
// headers.
#include "common/sha256.h"

#include "common/error.h"

#include <archive.h>
#include <archive_entry.h>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <limits>
#include <memory>

namespace ucxkit::disk {

std::string sha256_of(const std::string &path)
{
    std::string description(256, '\0');
    size_t used = 0;
    const std::unique_ptr<archive, int (*)(archive *)> writer(archive_write_new(), archive_write_free);
    archive_write_set_format_mtree(writer.get());
    archive_write_set_options(writer.get(), "!all,sha256");
    archive_write_open_memory(writer.get(), description.data(), description.size(), &used);
    const std::unique_ptr<archive_entry, void (*)(archive_entry *)> entry(archive_entry_new(),
                                                                          archive_entry_free);
    archive_entry_set_pathname(entry.get(), "file");
    archive_entry_set_filetype(entry.get(), AE_IFREG);
    archive_entry_set_size(entry.get(), std::numeric_limits<la_int64_t>::max());
    archive_write_header(writer.get(), entry.get());

    std::ifstream file(path, std::ios::binary);
    std::array<char, 65536> block;
    while (file.read(block.data(), block.size()).gcount() > 0) {
        archive_write_data(writer.get(), block.data(), file.gcount());
    }
    if (!file.eof()) {
        throw InputError(path, strerror(errno));
    }
    archive_write_close(writer.get());
    const std::string key = "sha256digest=";
    if (description.find(key) == std::string::npos) {
        throw InputError(path, "cannot be hashed: this libarchive was built without SHA-256");
    }
    return description.substr(description.find(key) + key.size(), 64);
}

} // namespace ucxkit::disk
