#include "elf/data.h"

#include <elf.h>

namespace ucxkit::audit {

Data::Data(const std::vector<const Binary *> &libraries)
{
    for (const Binary *binary : libraries) {
        Library library{binary, {}, {}};
        const DynamicTables &tables = binary->tables;
        for (uint64_t i = 0; i < tables.relocations.size() / sizeof(Elf64_Rela); i++) {
            const auto relocation = record_at<Elf64_Rela>(tables.relocations, i * sizeof(Elf64_Rela));
            const auto symbol =
                record_at<Elf64_Sym>(tables.symbols, ELF64_R_SYM(relocation.r_info) * sizeof(Elf64_Sym));
            library.pointers[relocation.r_offset] = {string_at(tables.names, symbol.st_name),
                                                     static_cast<uint64_t>(relocation.r_addend)};
        }
        for (const auto &[name, exported] : binary->exports) {
            library.exported_at[exported.address] = name;
        }
        libraries_.push_back(std::move(library));
    }
}

std::vector<Data::Place> Data::words_of(const Binary &library) const
{
    const Library *own = find_first(libraries_, [&](const Library &each) { return each.binary == &library; });
    std::vector<Place> words;
    for (const Segment &segment : library.segments) {
        const uint64_t first = (segment.address + word_bytes - 1) / word_bytes * word_bytes;
        for (uint64_t at = first; segment.is_writable && at - segment.address < segment.bytes.size();
             at += word_bytes) {
            words.push_back({this, own, at});
        }
    }
    return words;
}

std::string_view Data::Place::bytes() const
{
    return library_ == nullptr ? "" : library_->binary->bytes_at(address_);
}

Data::Place Data::Place::operator[](int64_t words) const
{
    return {data_, library_, address_ + static_cast<uint64_t>(words) * word_bytes};
}

std::optional<uint64_t> Data::Place::number() const
{
    const bool is_pointer = library_ != nullptr && library_->pointers.count(address_) != 0;
    return is_pointer ? std::nullopt : std::optional(record_at<uint64_t>(bytes(), 0));
}

Data::Place Data::Place::target() const
{
    if (const auto in_place = number()) {
        return *in_place == 0 ? Place() : Place(data_, library_, *in_place);
    }
    const Pointer &pointer = library_->pointers.at(address_);
    if (pointer.symbol.empty()) {
        return {data_, library_, pointer.offset};
    }
    for (const Library &library : data_->libraries_) {
        const auto found = library.binary->exports.find(pointer.symbol);
        if (found != library.binary->exports.end()) {
            return {data_, &library, found->second.address + pointer.offset};
        }
    }
    return {};
}

std::optional<std::string_view> Data::Place::text() const
{
    const std::string_view pointed_to = target().bytes();
    return pointed_to.empty() ? std::nullopt : std::optional(string_at(pointed_to, 0));
}

std::string_view Data::Place::symbol() const
{
    if (!number() && !library_->pointers.at(address_).symbol.empty()) {
        return library_->pointers.at(address_).symbol;
    }
    const Place pointed_to = target();
    return pointed_to ? value_or(library_->exported_at, pointed_to.address_, "") : "";
}

} // namespace ucxkit::audit
