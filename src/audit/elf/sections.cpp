#include "elf/parts.h"

namespace ucxkit::audit::elf {
namespace {

std::string_view bytes_of(Elf_Scn *section)
{
    const Elf_Data *data = require(elf_rawdata(section, nullptr));
    return {static_cast<const char *>(data->d_buf), data->d_buf == nullptr ? 0 : data->d_size};
}

void read_symbols(Elf *elf, Elf_Scn *section, size_t names, Binary &binary)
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
            binary.exports.emplace(name, Export{{}, symbol.st_size});
        } else if (binding != STB_WEAK) {
            binary.imports.push_back({name});
        }
    }
}

} // namespace

void read_sections(Elf *elf, Binary &binary)
{
    size_t section_names = 0;
    require(elf_getshdrstrndx(elf, &section_names) == 0 && elf_nextscn(elf, nullptr) != nullptr);
    for (Elf_Scn *section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
        GElf_Shdr about;
        require(gelf_getshdr(section, &about));
        const std::string_view name = require(elf_strptr(elf, section_names, about.sh_name));
        if (about.sh_size == 0) {
            continue;
        }
        binary.has_symbol_table |= about.sh_type == SHT_SYMTAB;
        binary.has_debug_information |= ends_with(name, "debug_info");
        if (about.sh_type == SHT_SYMTAB && binary.is_archive) {
            read_symbols(elf, section, about.sh_link, binary);
        } else if (about.sh_type != SHT_PROGBITS) {
            continue;
        } else if ((about.sh_flags & SHF_EXECINSTR) != 0) {
            binary.code.push_back(bytes_of(section));
        } else if (contains(name, ".rodata")) {
            // BOLT renames it to .bolt.org.rodata.
            binary.constants.push_back(bytes_of(section));
        } else if (name == ".comment") {
            binary.comments = split(bytes_of(section), '\0');
        }
    }
}

} // namespace ucxkit::audit::elf
