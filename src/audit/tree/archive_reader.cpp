#include "tree/archive_reader.h"

#include "common/error.h"
#include "common/private_directory.h"

#include <array>
#include <optional>
#define ZLIB_CONST
#include <zlib.h>

namespace ucxkit::audit {
namespace {

class GzipCheck {
public:
    explicit GzipCheck(std::string name) : name_(std::move(name))
    {
        constexpr int gzip_only = 16;
        inflateInit2(&stream_, MAX_WBITS + gzip_only);
    }
    ~GzipCheck() { inflateEnd(&stream_); }
    GzipCheck(const GzipCheck &) = delete;
    GzipCheck &operator=(const GzipCheck &) = delete;

    void take(std::string_view block)
    {
        is_gzip_ = is_gzip_.value_or(starts_with(block, "\x1f\x8b"));
        if (*is_gzip_ && block.empty() && status_ != Z_STREAM_END) {
            refuse_archive(name_, nullptr);
        }
        stream_.next_in = reinterpret_cast<const Bytef *>(block.data());
        stream_.avail_in = *is_gzip_ ? block.size() : 0;
        while (stream_.avail_in > 0) {
            step();
        }
    }

private:
    void step()
    {
        // One member may follow another, and zeros may pad the last.
        if (status_ == Z_STREAM_END && *stream_.next_in == 0) {
            stream_.next_in++;
            stream_.avail_in--;
            return;
        }
        if (status_ == Z_STREAM_END) {
            inflateReset(&stream_);
        }
        stream_.next_out = discarded_.data();
        stream_.avail_out = discarded_.size();
        status_ = inflate(&stream_, Z_NO_FLUSH);
        if (status_ != Z_OK && status_ != Z_STREAM_END) {
            refuse_archive(name_, stream_.msg);
        }
    }

    std::string name_;
    z_stream stream_{};
    int status_ = Z_OK;
    std::optional<bool> is_gzip_;
    std::array<Bytef, 65536> discarded_{};
};

} // namespace

void refuse_archive(const std::string &name, const char *cause)
{
    // Damage near the start looks the same as another kind of file, so both remedies are given.
    if (cause != nullptr && starts_with(cause, "Unrecognized archive format")) {
        throw InputError(name, "is damaged, or is no package or archive; get it again, or give a prefix, "
                               "a library or a package (only 'abi' reads a snapshot)");
    }
    throw InputError(name, std::string("is not a whole, safe package or archive: ") +
                               (cause == nullptr ? "it is cut off" : cause) + "; get it again");
}

Blocks checking_gzip(const std::string &name, const Blocks &source)
{
    return [source, check = std::make_shared<GzipCheck>(name)] {
        const std::string_view block = source();
        check->take(block);
        return block;
    };
}

ArchiveReader::ArchiveReader(std::string name, Layer layer, Blocks source)
    : name_(std::move(name)), source_(std::move(source))
{
    // Each is named, because "all" includes filters that start other programs.
    const auto compression = {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                              archive_read_support_filter_xz,   archive_read_support_filter_lzma,
                              archive_read_support_filter_zstd, archive_read_support_format_raw};
    const auto container = {archive_read_support_format_tar, archive_read_support_format_cpio,
                            archive_read_support_format_ar};
    for (const auto support : layer == Layer::compression ? compression : container) {
        support(archive_.get());
    }
    require(archive_read_open(archive_.get(), this, nullptr, feed, nullptr));
}

ArchiveReader::ArchiveReader(const std::string &file) : name_(file)
{
    archive_read_support_format_zip_seekable(archive_.get());
    require(archive_read_open_filename(archive_.get(), file.c_str(), 1U << 16U));
}

la_ssize_t ArchiveReader::feed(archive * /*reader*/, void *self, const void **block)
{
    auto &reader = *static_cast<ArchiveReader *>(self);
    try {
        const std::string_view bytes = reader.source_();
        *block = bytes.data();
        return static_cast<la_ssize_t>(bytes.size());
    } catch (...) {
        reader.failure_ = reader.failure_ ? reader.failure_ : std::current_exception();
        return -1;
    }
}

void ArchiveReader::require(int status) const
{
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    DeferredSignals::stop_if_signalled();
    const char *cause = archive_error_string(archive_.get());
    // A name that is not UTF-8 is kept as it is.
    const bool is_about_name = status == ARCHIVE_WARN && cause != nullptr && contains(cause, "be converted");
    if (status < ARCHIVE_OK && !is_about_name) {
        refuse_archive(name_, cause);
    }
}

archive_entry *ArchiveReader::next_entry()
{
    archive_entry *entry = nullptr;
    const int status = archive_read_next_header(archive_.get(), &entry);
    require(status);
    return status == ARCHIVE_EOF ? nullptr : entry;
}

std::string_view ArchiveReader::next_block(la_int64_t *offset)
{
    const void *block = nullptr;
    size_t size = 0;
    la_int64_t place = 0;
    int status = ARCHIVE_OK;
    while (status == ARCHIVE_OK && size == 0) {
        status = archive_read_data_block(archive_.get(), &block, &size, offset == nullptr ? &place : offset);
        require(status);
    }
    return {static_cast<const char *>(block), status == ARCHIVE_EOF ? 0 : size};
}

} // namespace ucxkit::audit
