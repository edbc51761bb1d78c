#include "elf/binary.h"

#include "base/disk.h"
#include "base/error.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

namespace audit {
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
    switch (header.e_machine) {
    case EM_X86_64:
        return wide ? "x86_64" : "x32";
    case EM_386:
        return "i386";
    case EM_AARCH64:
        return "aarch64";
    case EM_ARM:
        return "arm";
    case EM_PPC64:
        return header.e_ident[EI_DATA] == ELFDATA2LSB ? "ppc64le" : "ppc64";
    case EM_RISCV:
        return wide ? "riscv64" : "riscv32";
    case EM_S390:
        return "s390x";
    default:
        return "elf-machine-" + std::to_string(header.e_machine);
    }
}

bool is_text(char c)
{
    return (c >= ' ' && c <= '~') || c == '\n' || c == '\t';
}

} // namespace

template <typename Value> Value Binary::require(Value value) const
{
    if (!value) {
        throw InputError(label, "is cut off or corrupt; get a whole copy");
    }
    return value;
}

Binary::Binary() : elf_(nullptr, elf_end) {}

Binary::Binary(const std::string &file, std::string label)
    : file(file), label(std::move(label)), elf_(nullptr, elf_end)
{
    elf_version(EV_CURRENT);
    const Descriptor descriptor(file);
    if (descriptor.number < 0 || !disk::is_file(file)) {
        throw InputError(this->label, descriptor.number < 0 ? strerror(errno) : "is not a regular file");
    }
    elf_.reset(elf_begin(descriptor.number, ELF_C_READ_MMAP, nullptr));
    is_archive = elf_kind(elf_.get()) == ELF_K_AR;
    if (elf_kind(elf_.get()) == ELF_K_ELF) {
        read_object(elf_.get());
    } else if (!is_archive) {
        throw InputError(this->label, "is not an ELF file");
    }
    for (Elf_Cmd command = ELF_C_READ_MMAP; is_archive && command != ELF_C_NULL;) {
        Elf *member = require(elf_begin(descriptor.number, command, elf_.get()));
        members_.emplace_back(member, elf_end);
        if (elf_kind(member) == ELF_K_ELF) {
            read_object(member);
        }
        command = elf_next(member);
    }
    require(!arch.empty());
}

bool Binary::is_elf(const std::string &file)
{
    const Descriptor descriptor(file);
    std::array<char, SELFMAG> magic{};
    return disk::is_file(file) && read(descriptor.number, magic.data(), SELFMAG) == SELFMAG &&
           memcmp(magic.data(), ELFMAG, SELFMAG) == 0;
}

std::string_view Binary::bytes_of(Elf_Scn *section) const
{
    const Elf_Data *data = require(elf_rawdata(section, nullptr));
    return {static_cast<const char *>(data->d_buf), data->d_buf == nullptr ? 0 : data->d_size};
}

void Binary::read_object(Elf *elf)
{
    GElf_Ehdr header;
    size_t section_names = 0;
    require(gelf_getehdr(elf, &header));
    require(elf_getshdrstrndx(elf, &section_names) == 0 && elf_nextscn(elf, nullptr) != nullptr);
    arch = arch_of(header);
    if (!is_archive) {
        read_segments(elf);
    }

    for (Elf_Scn *section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
        GElf_Shdr about;
        require(gelf_getshdr(section, &about));
        const std::string_view name = require(elf_strptr(elf, section_names, about.sh_name));
        if (about.sh_size == 0) {
            continue;
        }
        if (about.sh_type == SHT_DYNAMIC) {
            read_dynamic(elf, section, about.sh_link);
        } else if (about.sh_type == (is_archive ? SHT_SYMTAB : SHT_DYNSYM)) {
            read_symbols(elf, section, about.sh_link);
        } else if (about.sh_type != SHT_PROGBITS) {
            continue;
        } else if ((about.sh_flags & SHF_EXECINSTR) != 0) {
            code.push_back(bytes_of(section));
        } else if (contains(name, ".rodata")) {
            // BOLT renames it to .bolt.org.rodata.
            constants.push_back(bytes_of(section));
        } else if (name == ".comment") {
            comments = split(bytes_of(section), '\0');
        }
    }
}

void Binary::read_segments(Elf *elf)
{
    size_t count = 0;
    require(elf_getphdrnum(elf, &count) == 0);
    // On x86, the loader takes silence for consent.
    executable_stack = arch == "x86_64" || arch == "i386";
    for (size_t i = 0; i < count; i++) {
        GElf_Phdr segment;
        require(gelf_getphdr(elf, static_cast<int>(i), &segment));
        if (segment.p_type == PT_GNU_STACK) {
            executable_stack = (segment.p_flags & PF_X) != 0;
        }
    }
}

void Binary::read_dynamic(Elf *elf, Elf_Scn *section, size_t names)
{
    Elf_Data *data = require(elf_getdata(section, nullptr));
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(data, i, &entry) != nullptr && entry.d_tag != DT_NULL; i++) {
        const auto text = [&] { return require(elf_strptr(elf, names, entry.d_un.d_val)); };
        if (entry.d_tag == DT_NEEDED) {
            needed.emplace_back(text());
        } else if (entry.d_tag == DT_SONAME) {
            soname = text();
        } else if (entry.d_tag == DT_RPATH) {
            rpath = text();
        } else if (entry.d_tag == DT_RUNPATH) {
            runpath = text();
        }
        text_relocations |=
            entry.d_tag == DT_TEXTREL || (entry.d_tag == DT_FLAGS && (entry.d_un.d_val & DF_TEXTREL) != 0);
        no_default_paths |= entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_NODEFLIB) != 0;
    }
}

void Binary::read_symbols(Elf *elf, Elf_Scn *section, size_t names)
{
    Elf_Data *data = require(elf_getdata(section, nullptr));
    GElf_Sym symbol;
    for (int i = 1; gelf_getsym(data, i, &symbol) != nullptr; i++) {
        const int binding = GELF_ST_BIND(symbol.st_info);
        if (binding == STB_LOCAL) {
            continue;
        }
        const std::string_view name = require(elf_strptr(elf, names, symbol.st_name));
        if (symbol.st_shndx != SHN_UNDEF) {
            exports.insert(name);
        } else if (binding != STB_WEAK) {
            imports.push_back(name);
        }
    }
}

bool Binary::holds(std::string_view text) const
{
    return std::any_of(constants.begin(), constants.end(),
                       [&](std::string_view section) { return contains(section, text); });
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

} // namespace audit
