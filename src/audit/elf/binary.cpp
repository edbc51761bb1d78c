
#include "common/disk.h"
#include "elf/parts.h"

#include <array>
#include <cerrno>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <unistd.h>

namespace ucxkit::audit {
namespace {

struct Descriptor {
    explicit Descriptor(const std::string &file)
        : number(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))
    {
    }
    ~Descriptor() { close(number); }
    Descriptor(const Descriptor &) = delete;
    Descriptor &operator=(const Descriptor &) = delete;

    const int number;
};

std::string arch_of(const GElf_Ehdr &header)
{
    const bool wide = header.e_ident[EI_CLASS] == ELFCLASS64;
    const std::map<unsigned, std::string> names{
        {EM_X86_64, wide ? "x86_64" : "x32"},
        {EM_386, "i386"},
        {EM_AARCH64, "aarch64"},
        {EM_ARM, "arm"},
        {EM_PPC64, header.e_ident[EI_DATA] == ELFDATA2LSB ? "ppc64le" : "ppc64"},
        {EM_RISCV, wide ? "riscv64" : "riscv32"},
        {EM_S390, "s390x"}};
    return value_or(names, header.e_machine, "elf-machine-" + std::to_string(header.e_machine));
}

bool is_text(char c)
{
    return (c >= ' ' && c <= '~') || c == '\n' || c == '\t';
}

} // namespace

Binary::Binary(const std::string &file, std::string label) : file(file), label(std::move(label))
{
    elf_version(EV_CURRENT);
    const Descriptor descriptor(file);
    if (descriptor.number < 0 || !disk::is_file(file)) {
        throw InputError(this->label, descriptor.number < 0 ? strerror(errno) : "is not a regular file");
    }
    elf_ = Handle(elf_begin(descriptor.number, ELF_C_READ_MMAP, nullptr), elf_end);
    is_archive = elf_kind(elf_.get()) == ELF_K_AR;
    if (!is_archive && elf_kind(elf_.get()) != ELF_K_ELF) {
        throw InputError(this->label, "is not an ELF file");
    }
    try {
        if (is_archive) {
            read_archive(descriptor.number);
        } else {
            read_file();
        }
    } catch (const elf::Corrupt &) {
        throw InputError(this->label, cut_off_or_corrupt);
    }
}

void Binary::read_file()
{
    GElf_Ehdr header;
    elf::require(gelf_getehdr(elf_.get(), &header));
    arch = arch_of(header);
    try {
        if (header.e_shoff != 0) {
            elf::read_sections(elf_.get(), *this);
        }
    } catch (const elf::Corrupt &) {
        is_cut_off = true;
    }
    elf::read_segments(elf_.get(), header, *this);
}

void Binary::read_archive(int descriptor)
{
    size_t last_member = 0;
    for (Elf_Cmd command = ELF_C_READ_MMAP; command != ELF_C_NULL;) {
        Elf *member = elf::require(elf_begin(descriptor, command, elf_.get()));
        members_.emplace_back(member, elf_end);
        last_member = elf_getaroff(member);
        GElf_Ehdr header;
        if (elf_kind(member) == ELF_K_ELF) {
            arch = arch_of(*elf::require(gelf_getehdr(member, &header)));
            elf::read_sections(member, *this);
        }
        command = elf_next(member);
    }
    // The index shows what was cut off, and names the symbols of members that are LTO's bytecode.
    size_t count = 0;
    const Elf_Arsym *index = elf_getarsym(elf_.get(), &count);
    for (; index != nullptr && index->as_name != nullptr; index++) {
        elf::require(index->as_off <= last_member);
        if (exports.count(index->as_name) == 0) {
            exports.emplace(index->as_name, Export());
        }
    }
    elf::require(!arch.empty() || !exports.empty());
}

bool Binary::is_elf(const std::string &file)
{
    const Descriptor descriptor(file);
    std::array<char, SELFMAG> magic{};
    return disk::is_file(file) && read(descriptor.number, magic.data(), SELFMAG) == SELFMAG &&
           memcmp(magic.data(), ELFMAG, SELFMAG) == 0;
}

bool Binary::holds(std::string_view text) const
{
    return any_of(constants, [&](std::string_view section) { return contains(section, text); });
}

Strings Binary::strings_with(std::string_view part) const
{
    Strings found;
    for (const std::string_view section : constants) {
        for (size_t end = 0, start = 0; (start = section.find(part, end)) != std::string_view::npos;) {
            for (end = start + part.size(); end < section.size() && is_text(section[end]);) {
                end++;
            }
            while (start > 0 && is_text(section[start - 1])) {
                start--;
            }
            if (end < section.size() && section[end] == '\0') {
                found.emplace_back(section.substr(start, end - start));
            }
        }
    }
    return found;
}

Strings Binary::paths_ending_in(const std::string &end) const
{
    const std::string mark = end + '\0';
    Strings found;
    for (const std::string_view section : constants) {
        for (size_t at = section.find(mark); at != std::string_view::npos; at = section.find(mark, at + 1)) {
            const size_t start = section.rfind('\0', at) + 1;
            const std::string_view text = section.substr(start, at + end.size() - start);
            // Up to three bytes of a neighbour may come first, but the dots of a relative path do not.
            if (text.find('/') <= 3 && text.front() != '.') {
                found.emplace_back(text.substr(text.find('/')));
            }
        }
    }
    return found;
}

std::string_view Binary::bytes_at(uint64_t address) const
{
    const Segment *segment = find_first(segments, [&](const Segment &each) {
        return address >= each.address && address - each.address < each.bytes.size();
    });
    return segment == nullptr ? "" : segment->bytes.substr(address - segment->address);
}

std::optional<std::string> Binary::producer() const
{
    if (is_archive || !elf_) {
        return std::nullopt;
    }
    const std::unique_ptr<Dwarf, int (*)(Dwarf *)> dwarf(dwarf_begin_elf(elf_.get(), DWARF_C_READ, nullptr),
                                                         dwarf_end);
    Dwarf_Die unit;
    for (Dwarf_CU *at = nullptr;
         dwarf && dwarf_get_units(dwarf.get(), at, &at, nullptr, nullptr, &unit, nullptr) == 0;) {
        Dwarf_Attribute attribute;
        const char *text = dwarf_formstring(dwarf_attr(&unit, DW_AT_producer, &attribute));
        const char *name = dwarf_diename(&unit);
        if (text != nullptr && name != nullptr && contains(name, "uc") && ends_with(name, ".c")) {
            return text;
        }
    }
    return std::nullopt;
}

} // namespace ucxkit::audit
