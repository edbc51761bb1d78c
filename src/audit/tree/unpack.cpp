#include "tree/package.h"

#include "common/error.h"
#include "common/private_directory.h"
#include "tree/archive_reader.h"

#include <clocale>
#include <cstring>
#include <fstream>

namespace ucxkit::audit {
namespace {

constexpr size_t max_description_size = 1UL << 20U;

/// What an archive inside a .deb or a .conda holds.
enum class Part { files, description };

bool is_inner_archive(const std::string &name, const char *start_in_deb, const char *start_in_conda)
{
    return starts_with(name, start_in_deb) ||
           (starts_with(name, start_in_conda) && ends_with(name, ".tar.zst"));
}

class Unpacker {
public:
    Unpacker(const std::string &file, std::string directory, UnpackBudget &budget)
        : directory_(std::move(directory)), budget_(budget)
    {
        package.file = file;
        archive_write_disk_set_options(writer_.get(),
                                       ARCHIVE_EXTRACT_SECURE_SYMLINKS | ARCHIVE_EXTRACT_SECURE_NODOTDOT);
    }

    void unpack_stream(const Blocks &source, Part part, int depth)
    {
        if (depth > budget_.depth) {
            throw InputError(package.file, "nests archives deeper than the limit of two");
        }
        const Blocks checked = checking_gzip(package.file, source);
        ArchiveReader plain(package.file, ArchiveReader::Layer::compression, checked);
        plain.next_entry();
        ArchiveReader container(package.file, ArchiveReader::Layer::container,
                                [&] { return plain.next_block(); });
        unpack_entries(container, part, depth);
        // The checksums come after the last entry.
        discard([&] { return plain.next_block(); });
        discard(checked);
    }

    void unpack_entries(ArchiveReader &reader, Part part, int depth)
    {
        const Blocks content = [&] { return reader.next_block(); };
        while (archive_entry *entry = reader.next_entry()) {
            if (--budget_.entries < 0) {
                throw InputError(package.file, "has more than the limit of 200,000 entries");
            }
            if (archive_entry_pathname(entry) == nullptr) {
                throw InputError(package.file, "has an entry whose name cannot be read");
            }
            const std::string path = archive_entry_pathname(entry);
            if (is_inner_archive(path, "data.tar", "pkg-")) {
                unpack_stream(content, Part::files, depth + 1);
            } else if (is_inner_archive(path, "control.tar", "info-")) {
                unpack_stream(content, Part::description, depth + 1);
            } else if (normal_path(path) == "/info/index.json") {
                read_conda_index(text_of(content), package);
            } else if (part == Part::files) {
                extract(reader, entry, path);
            } else if (normal_path(path) == "/control") {
                read_deb_control(text_of(content), package);
            } else {
                discard(content);
            }
        }
    }

    Package package;

private:
    void discard(const Blocks &source)
    {
        for (std::string_view block; !(block = source()).empty();) {
            spend(static_cast<int64_t>(block.size()));
        }
    }

    std::string text_of(const Blocks &source) const
    {
        std::string text;
        for (std::string_view block; !(block = source()).empty();) {
            if (text.append(block).size() > max_description_size) {
                throw InputError(package.file, "describes itself in more than the limit of 1 MiB");
            }
        }
        return text;
    }

    std::string destination(const std::string &path) const
    {
        if (has(split(path, '/'), "..")) {
            throw InputError(package.file, "would write outside its directory, at " + path);
        }
        return directory_ + normal_path(path);
    }

    void spend(int64_t bytes)
    {
        if (bytes < 0 || bytes > budget_.bytes) {
            throw InputError(package.file, "unpacks to more than the limit of 8 GiB");
        }
        budget_.bytes -= bytes;
    }

    void require_written(la_ssize_t status) const
    {
        const int cause = archive_errno(writer_.get());
        if (status < ARCHIVE_OK && (cause == ENOSPC || cause == EDQUOT || cause == EFBIG || cause == EIO)) {
            fail_for_lack_of_room(strerror(cause));
        }
        if (status < ARCHIVE_OK) {
            refuse_archive(package.file, archive_error_string(writer_.get()));
        }
    }

    void extract(ArchiveReader &reader, archive_entry *entry, const std::string &path)
    {
        const auto type = archive_entry_filetype(entry);
        const char *hard_link = archive_entry_hardlink(entry);
        if ((hard_link == nullptr && type != AE_IFREG && type != AE_IFDIR && type != AE_IFLNK) ||
            destination(path) == directory_ + "/") {
            return;
        }
        package.files.push_back(normal_path(path));
        if (hard_link != nullptr) {
            archive_entry_copy_hardlink(entry, destination(hard_link).c_str());
        }
        archive_entry_copy_pathname(entry, destination(path).c_str());
        archive_entry_set_perm(entry, type == AE_IFDIR ? 0700 : 0600);
        la_int64_t paid = archive_entry_size(entry);
        spend(paid);
        require_written(archive_write_header(writer_.get(), entry));

        la_int64_t offset = 0;
        for (std::string_view block; !(block = reader.next_block(&offset)).empty();) {
            // An entry may hold more than its header says.
            const la_int64_t end = offset + static_cast<la_int64_t>(block.size());
            spend(std::max<la_int64_t>(end - paid, 0));
            paid = std::max(paid, end);
            require_written(archive_write_data_block(writer_.get(), block.data(), block.size(), offset));
        }
        require_written(archive_write_finish_entry(writer_.get()));
    }

    std::string directory_;
    UnpackBudget &budget_;
    std::unique_ptr<archive, int (*)(archive *)> writer_{archive_write_disk_new(), archive_write_free};
};

} // namespace

Package unpack(const std::string &archive, const std::string &directory, UnpackBudget &budget)
{
    // libarchive converts names to the locale's encoding, and the "C" locale has only ASCII.
    static auto *const utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const std::shared_ptr<void> restores_locale(uselocale(utf8), uselocale);
    Unpacker unpacker(archive, directory, budget);
    std::ifstream file(archive, std::ios::binary);
    std::string buffer(1U << 16U, '\0');
    const Blocks content = [&] {
        file.read(buffer.data(), static_cast<std::streamsize>(buffer.size()));
        return std::string_view(buffer.data(), file.gcount());
    };
    const std::string magic(content().substr(0, 4));
    file.clear();
    file.seekg(0);
    if (magic == "PK\3\4") {
        ArchiveReader zip(archive);
        unpacker.unpack_entries(zip, Part::files, 1);
        return unpacker.package;
    }
    if (magic == "\xed\xab\xee\xdb") {
        read_rpm_header(file, unpacker.package);
    }
    unpacker.unpack_stream(content, Part::files, 1);
    return unpacker.package;
}

} // namespace ucxkit::audit
