#pragma once

#include "common/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <exception>
#include <functional>
#include <memory>

namespace ucxkit::audit {

/// Gives a stream piece by piece, and an empty piece at its end.
using Blocks = std::function<std::string_view()>;

/// One layer of an archive. Any complaint of libarchive's, a warning too, is an InputError.
class ArchiveReader {
public:
    enum class Layer {
        /// One entry, which is the stream with its compression taken off.
        compression,
        /// tar, cpio or ar.
        container
    };

    ArchiveReader(std::string name, Layer layer, Blocks source);
    /// A zip file, which is read from its end.
    explicit ArchiveReader(const std::string &file);
    ArchiveReader(const ArchiveReader &) = delete;
    ArchiveReader &operator=(const ArchiveReader &) = delete;
    ~ArchiveReader() = default;

    /// Null after the last.
    archive_entry *next_entry();
    /// The next piece of that entry, or an empty one. `offset` is its place in a sparse file.
    std::string_view next_block(la_int64_t *offset = nullptr);

private:
    static la_ssize_t feed(archive *reader, void *self, const void **block);
    void require(int status) const;

    std::string name_;
    Blocks source_;
    /// What `source_` threw, which must not pass through libarchive.
    std::exception_ptr failure_;
    std::unique_ptr<archive, int (*)(archive *)> archive_{archive_read_new(), archive_read_free};
};

/// Passes `source` on. If it is in gzip's format, this checks its checksum, which libarchive does not.
Blocks checking_gzip(const std::string &name, const Blocks &source);

[[noreturn]] void refuse_archive(const std::string &name, const char *cause);

} // namespace ucxkit::audit
