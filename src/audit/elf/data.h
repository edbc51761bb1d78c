#pragma once

#include "elf/binary.h"

namespace ucxkit::audit {

/// The initialised data of 64-bit libraries, with their pointers filled in as the loader would.
/// A pointer may lead from one library into another.
class Data {
    struct Library;

public:
    static constexpr uint64_t word_bytes = 8;

    /// An address in one of the libraries. All that is read where there is nothing is empty, or 0.
    class Place {
    public:
        Place() = default;

        explicit operator bool() const { return library_ != nullptr; }
        /// The place that many words on.
        Place operator[](int64_t words) const;
        /// Nothing if the word is a pointer.
        std::optional<uint64_t> number() const;
        /// Where the word points.
        Place target() const;
        /// The string to which it points.
        std::optional<std::string_view> text() const;
        /// The exported name of what it points to.
        std::string_view symbol() const;

    private:
        friend Data;
        Place(const Data *data, const Library *library, uint64_t address)
            : data_(data), library_(library), address_(address)
        {
        }

        std::string_view bytes() const;

        const Data *data_ = nullptr;
        const Library *library_ = nullptr;
        uint64_t address_ = 0;
    };

    /// The libraries must outlive this, and this its places.
    explicit Data(const std::vector<const Binary *> &libraries);

    /// Each word of the library that may hold a pointer.
    std::vector<Place> words_of(const Binary &library) const;

private:
    /// To a symbol if it has a name, and otherwise to an address in its own library.
    struct Pointer {
        std::string_view symbol;
        uint64_t offset = 0;
    };

    struct Library {
        const Binary *binary;
        /// By the address of the word. Packed relocations leave their pointers in place instead.
        std::unordered_map<uint64_t, Pointer> pointers;
        std::unordered_map<uint64_t, std::string_view> exported_at;
    };

    std::vector<Library> libraries_;
};

} // namespace ucxkit::audit
