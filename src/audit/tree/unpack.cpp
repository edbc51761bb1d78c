#include "tree/unpack.h"

#include "base/error.h"
#include "base/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <memory>

namespace audit {
namespace {

using Archive = std::unique_ptr<archive, int (*)(archive *)>;

/// Names each format, because "all" includes filters that start other programs.
Archive new_reader()
{
    Archive reader(archive_read_new(), archive_read_free);
    for (const auto support :
         {archive_read_support_filter_gzip, archive_read_support_filter_bzip2, archive_read_support_filter_xz,
          archive_read_support_filter_lzma, archive_read_support_filter_zstd, archive_read_support_filter_rpm,
          archive_read_support_format_tar, archive_read_support_format_cpio, archive_read_support_format_ar,
          archive_read_support_format_zip_seekable}) {
        support(reader.get());
    }
    return reader;
}

la_ssize_t read_member(archive *inner, void *outer, const void **block)
{
    size_t size = 0;
    la_int64_t offset = 0;
    const int status = archive_read_data_block(static_cast<archive *>(outer), block, &size, &offset);
    if (status < ARCHIVE_OK) {
        archive_set_error(inner, EIO, "%s", archive_error_string(static_cast<archive *>(outer)));
        return -1;
    }
    return status == ARCHIVE_EOF ? 0 : static_cast<la_ssize_t>(size);
}

bool is_payload(const std::string &name)
{
    return starts_with(name, "data.tar") || (starts_with(name, "pkg-") && ends_with(name, ".tar.zst"));
}

class Unpacker {
public:
    Unpacker(std::string name, std::string folder, UnpackBudget &budget)
        : name_(std::move(name)), folder_(std::move(folder)), budget_(budget)
    {
        archive_write_disk_set_options(writer_.get(),
                                       ARCHIVE_EXTRACT_SECURE_SYMLINKS | ARCHIVE_EXTRACT_SECURE_NODOTDOT);
    }

    void require(int status, archive *source) const
    {
        if (status < ARCHIVE_WARN) {
            const char *cause = archive_error_string(source);
            throw InputError(name_, std::string("is not a whole, safe package or archive: ") +
                                        (cause == nullptr ? "it is cut off" : cause));
        }
    }

    void unpack(archive *reader, int depth)
    {
        if (depth > budget_.depth) {
            throw InputError(name_, "nests archives deeper than the limit of two");
        }
        archive_entry *entry = nullptr;
        for (int status = 0; (status = archive_read_next_header(reader, &entry)) != ARCHIVE_EOF;) {
            // A damaged header is "retry", and a retry would skip files in silence.
            require(status == ARCHIVE_RETRY ? ARCHIVE_FATAL : status, reader);
            if (--budget_.entries < 0) {
                throw InputError(name_, "has more than the limit of 200,000 entries");
            }
            const char *path = archive_entry_pathname(entry);
            if (path == nullptr) {
                throw InputError(name_, "has an entry whose name cannot be read");
            }
            if (is_payload(path)) {
                const Archive inner = new_reader();
                require(archive_read_open(inner.get(), reader, nullptr, read_member, nullptr), inner.get());
                unpack(inner.get(), depth + 1);
            } else {
                extract(reader, entry, path);
            }
        }
    }

private:
    std::string destination(const std::string &path) const
    {
        if (has(split(path, '/'), "..")) {
            throw InputError(name_, "would write outside its folder, at " + path);
        }
        return folder_ + normal_path(path);
    }

    void spend(int64_t bytes)
    {
        if (bytes < 0 || bytes > budget_.bytes) {
            throw InputError(name_, "unpacks to more than the limit of 8 GiB");
        }
        budget_.bytes -= bytes;
    }

    void extract(archive *reader, archive_entry *entry, const std::string &path)
    {
        const auto type = archive_entry_filetype(entry);
        const char *hard_link = archive_entry_hardlink(entry);
        if ((hard_link == nullptr && type != AE_IFREG && type != AE_IFDIR && type != AE_IFLNK) ||
            destination(path) == folder_ + "/") {
            return;
        }
        if (hard_link != nullptr) {
            archive_entry_copy_hardlink(entry, destination(hard_link).c_str());
        }
        archive_entry_copy_pathname(entry, destination(path).c_str());
        archive_entry_set_perm(entry, type == AE_IFDIR ? 0700 : 0600);
        la_int64_t paid = archive_entry_size(entry);
        spend(paid);
        require(archive_write_header(writer_.get(), entry), writer_.get());

        const void *block = nullptr;
        size_t size = 0;
        la_int64_t offset = 0;
        for (int status = 0;
             (status = archive_read_data_block(reader, &block, &size, &offset)) != ARCHIVE_EOF;) {
            require(status == ARCHIVE_OK ? status : ARCHIVE_FATAL, reader);
            // An entry may hold more than its header says.
            const la_int64_t end = offset + static_cast<la_int64_t>(size);
            spend(std::max<la_int64_t>(end - paid, 0));
            paid = std::max(paid, end);
            require(static_cast<int>(archive_write_data_block(writer_.get(), block, size, offset)),
                    writer_.get());
        }
        require(archive_write_finish_entry(writer_.get()), writer_.get());
    }

    std::string name_;
    std::string folder_;
    UnpackBudget &budget_;
    Archive writer_{archive_write_disk_new(), archive_write_free};
};

} // namespace

void unpack(const std::string &archive, const std::string &folder, UnpackBudget &budget)
{
    Unpacker unpacker(archive, folder, budget);
    const Archive reader = new_reader();
    unpacker.require(archive_read_open_filename(reader.get(), archive.c_str(), 1U << 16U), reader.get());
    unpacker.unpack(reader.get(), 1);
}

} // namespace audit
