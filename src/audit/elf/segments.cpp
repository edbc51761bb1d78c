// The loader needs no section, and neither does this.
#include "elf/parts.h"

namespace ucxkit::audit::elf {
namespace {

constexpr unsigned version_index_mask = 0x7fff;

std::string_view text_at(std::string_view bytes, uint64_t offset)
{
    require(offset < bytes.size());
    return string_at(bytes, offset);
}

bool is_copy_relocation(unsigned machine, uint64_t type)
{
    return (machine == EM_X86_64 && type == R_X86_64_COPY) ||
           (machine == EM_AARCH64 && type == R_AARCH64_COPY) || (machine == EM_PPC64 && type == R_PPC64_COPY);
}

class DynamicReader {
public:
    DynamicReader(Elf *elf, unsigned machine, std::string_view file, Binary &binary)
        : elf_(elf), machine_(machine), file_(file), binary_(binary)
    {
    }

    void read(std::string_view segment)
    {
        Elf_Data *data = table_in(segment, ELF_T_DYN);
        std::vector<uint64_t> needed;
        GElf_Dyn entry;
        for (int i = 0; gelf_getdyn(data, i, &entry) != nullptr && entry.d_tag != DT_NULL; i++) {
            tags_[entry.d_tag] = entry.d_un.d_val;
            if (entry.d_tag == DT_NEEDED) {
                needed.push_back(entry.d_un.d_val);
            }
        }
        names_ = bytes_at(tag(DT_STRTAB)).substr(0, tag(DT_STRSZ));
        for (const uint64_t name : needed) {
            binary_.needed.emplace_back(text_at(names_, name));
        }
        binary_.is_dynamic = true;
        binary_.soname = text_of(DT_SONAME).value_or("");
        binary_.rpath = text_of(DT_RPATH);
        binary_.runpath = text_of(DT_RUNPATH);
        read_flags();
        read_version_definitions();
        read_version_needs();
        read_relocations(DT_JMPREL, DT_PLTRELSZ, tag(DT_PLTREL) == DT_RELA ? ELF_T_RELA : ELF_T_REL);
        read_relocations(DT_RELA, DT_RELASZ, ELF_T_RELA);
        read_relocations(DT_REL, DT_RELSZ, ELF_T_REL);
        read_symbols();
        binary_.tables = {tag(DT_RELASZ) == 0 ? "" : bytes_at(tag(DT_RELA)).substr(0, tag(DT_RELASZ)),
                          bytes_at(tag(DT_SYMTAB)), names_};
    }

private:
    struct Use {
        bool is_lazy = true;
        bool is_copied = false;
        uint64_t slot = 0;
    };

    uint64_t tag(int64_t name) const { return value_or(tags_, name, 0); }

    std::optional<std::string> text_of(int64_t name) const
    {
        return tags_.count(name) == 0 ? std::nullopt : std::optional<std::string>(text_at(names_, tag(name)));
    }

    std::string_view bytes_at(uint64_t address) const
    {
        const std::string_view bytes = binary_.bytes_at(address);
        require(!bytes.empty());
        return bytes;
    }

    Elf_Data *table_in(std::string_view bytes, Elf_Type type) const
    {
        return require(elf_getdata_rawchunk(elf_, bytes.data() - file_.data(), bytes.size(), type));
    }

    static uint32_t word_at(const Elf_Data *words, uint64_t index)
    {
        require(index < words->d_size / sizeof(uint32_t));
        return static_cast<const uint32_t *>(words->d_buf)[index];
    }

    void read_flags()
    {
        binary_.text_relocations = tags_.count(DT_TEXTREL) != 0 || (tag(DT_FLAGS) & DF_TEXTREL) != 0;
        binary_.binds_now = tags_.count(DT_BIND_NOW) != 0 || (tag(DT_FLAGS) & DF_BIND_NOW) != 0 ||
                            (tag(DT_FLAGS_1) & DF_1_NOW) != 0;
        binary_.no_default_paths = (tag(DT_FLAGS_1) & DF_1_NODEFLIB) != 0;
        // An old linker does not mark a position-independent program.
        binary_.is_program |=
            (tag(DT_FLAGS_1) & DF_1_PIE) != 0 || (!binary_.interpreter.empty() && binary_.soname.empty());
    }

    /// The offset that follows in a chain of version records, or -1 at its end.
    static int follow(int offset, uint32_t step)
    {
        require(step < 1U << 20U && offset < 1 << 30);
        return step == 0 ? -1 : offset + static_cast<int>(step);
    }

    void read_version_definitions()
    {
        if (tag(DT_VERDEF) == 0) {
            return;
        }
        Elf_Data *data = table_in(bytes_at(tag(DT_VERDEF)), ELF_T_VDEF);
        GElf_Verdef version;
        GElf_Verdaux name;
        for (int at = 0; at >= 0; at = follow(at, version.vd_next)) {
            require(gelf_getverdef(data, at, &version));
            require(gelf_getverdaux(data, follow(at, require(version.vd_aux)), &name));
            binary_.versions.push_back(text_at(names_, name.vda_name));
            if ((version.vd_flags & VER_FLG_BASE) == 0) {
                version_names_[version.vd_ndx & version_index_mask] = binary_.versions.back();
            }
        }
    }

    void read_version_needs()
    {
        if (tag(DT_VERNEED) == 0) {
            return;
        }
        Elf_Data *data = table_in(bytes_at(tag(DT_VERNEED)), ELF_T_VNEED);
        GElf_Verneed library;
        GElf_Vernaux version;
        for (int at = 0; at >= 0; at = follow(at, library.vn_next)) {
            require(gelf_getverneed(data, at, &library));
            for (int inner = follow(at, library.vn_aux); inner >= 0;
                 inner = follow(inner, version.vna_next)) {
                require(gelf_getvernaux(data, inner, &version));
                const std::string_view name = text_at(names_, version.vna_name);
                version_names_[version.vna_other & version_index_mask] = name;
                if ((version.vna_flags & VER_FLG_WEAK) == 0) {
                    binary_.version_needs.push_back({text_at(names_, library.vn_file), name});
                }
            }
        }
    }

    void read_relocations(int64_t start, int64_t size, Elf_Type type)
    {
        if (tag(size) == 0) {
            return;
        }
        Elf_Data *data = table_in(bytes_at(tag(start)).substr(0, tag(size)), type);
        const auto note = [&](uint64_t info, uint64_t offset) {
            // Some linkers count the lazy table as a part of the other.
            if (GELF_R_SYM(info) == 0 || uses_[GELF_R_SYM(info)].slot == offset) {
                return;
            }
            Use &use = uses_[GELF_R_SYM(info)];
            use.is_lazy &= start == DT_JMPREL;
            use.is_copied |= is_copy_relocation(machine_, GELF_R_TYPE(info));
            use.slot = use.slot == 0 ? offset : use.slot;
        };
        GElf_Rela with_addend;
        for (int i = 0; type == ELF_T_RELA && gelf_getrela(data, i, &with_addend) != nullptr; i++) {
            note(with_addend.r_info, with_addend.r_offset);
        }
        GElf_Rel plain;
        for (int i = 0; type == ELF_T_REL && gelf_getrel(data, i, &plain) != nullptr; i++) {
            note(plain.r_info, plain.r_offset);
        }
    }

    /// No entry gives the number of symbols. The hash table ends with the last that is defined.
    uint64_t count_hashed_symbols() const
    {
        if (tag(DT_GNU_HASH) == 0) {
            return word_at(table_in(bytes_at(tag(DT_HASH)), ELF_T_WORD), 1);
        }
        const Elf_Data *words = table_in(bytes_at(tag(DT_GNU_HASH)), ELF_T_WORD);
        const uint64_t first_hashed = word_at(words, 1);
        const uint64_t buckets =
            4 + uint64_t{word_at(words, 2)} * (gelf_getclass(elf_) == ELFCLASS64 ? 2 : 1);
        const uint64_t chains = buckets + word_at(words, 0);
        uint64_t last = 0;
        for (uint64_t bucket = buckets; bucket < chains; bucket++) {
            last = std::max<uint64_t>(last, word_at(words, bucket));
        }
        if (last < first_hashed) {
            return first_hashed;
        }
        while ((word_at(words, chains + last - first_hashed) & 1U) == 0) {
            last++;
        }
        return last + 1;
    }

    void read_symbols()
    {
        const uint64_t count =
            std::max(count_hashed_symbols(), uses_.empty() ? 0 : uses_.rbegin()->first + 1);
        const std::string_view bytes = bytes_at(tag(DT_SYMTAB));
        const size_t entry_size = gelf_fsize(elf_, ELF_T_SYM, 1, EV_CURRENT);
        require(count <= bytes.size() / entry_size);
        Elf_Data *symbols = table_in(bytes.substr(0, count * entry_size), ELF_T_SYM);
        Elf_Data *indexes = tag(DT_VERSYM) == 0
                                ? nullptr
                                : table_in(bytes_at(tag(DT_VERSYM)).substr(0, count * 2), ELF_T_HALF);
        binary_.exports.reserve(count);
        GElf_Sym symbol;
        for (int i = 1; gelf_getsym(symbols, i, &symbol) != nullptr; i++) {
            const int binding = GELF_ST_BIND(symbol.st_info);
            if (binding == STB_LOCAL) {
                continue;
            }
            GElf_Versym index = 0;
            gelf_getversym(indexes, i, &index);
            const std::string_view name = text_at(names_, symbol.st_name);
            const std::string_view version = version_names_[index & version_index_mask];
            const Use use = value_or(uses_, i, Use());
            if (symbol.st_shndx != SHN_UNDEF) {
                binary_.exports.emplace(name, Export{version, symbol.st_size, symbol.st_value});
            }
            if ((symbol.st_shndx == SHN_UNDEF && binding != STB_WEAK) || use.is_copied) {
                binary_.imports.push_back({name, version, use.is_lazy, use.slot});
            }
        }
    }

    Elf *elf_;
    unsigned machine_;
    std::string_view file_;
    Binary &binary_;
    std::map<int64_t, uint64_t> tags_;
    std::string_view names_;
    std::map<unsigned, std::string_view> version_names_;
    /// By the index of the symbol.
    std::map<uint64_t, Use> uses_;
};

/// With no sections, this is the best that is known of where code and constants are.
void add_in_place_of_sections(const GElf_Phdr &segment, std::string_view bytes, Binary &binary)
{
    const bool is_code = (segment.p_flags & PF_X) != 0;
    const bool is_mixed = is_code && segment.p_offset == 0;
    binary.code_is_known &= !is_mixed;
    if (is_code && !is_mixed) {
        binary.code.push_back(bytes);
    } else if ((segment.p_flags & PF_W) == 0) {
        binary.constants.push_back(bytes);
    }
}

} // namespace

void read_segments(Elf *elf, const GElf_Ehdr &header, Binary &binary)
{
    size_t size = 0;
    const char *start = require(elf_rawfile(elf, &size));
    const std::string_view file(start, size);
    size_t count = 0;
    require(elf_getphdrnum(elf, &count) == 0 && count == header.e_phnum);
    binary.is_program = header.e_type == ET_EXEC;
    // On x86, the loader takes silence for consent.
    binary.executable_stack = header.e_machine == EM_X86_64 || header.e_machine == EM_386;

    std::string_view dynamic;
    for (size_t i = 0; i < count; i++) {
        GElf_Phdr segment;
        require(gelf_getphdr(elf, static_cast<int>(i), &segment));
        if (segment.p_type == PT_GNU_STACK) {
            binary.executable_stack = (segment.p_flags & PF_X) != 0;
        }
        const bool is_read =
            segment.p_type == PT_LOAD || segment.p_type == PT_DYNAMIC || segment.p_type == PT_INTERP;
        if (!is_read || segment.p_filesz == 0) {
            continue;
        }
        require(segment.p_offset <= size && segment.p_filesz <= size - segment.p_offset);
        const std::string_view bytes = file.substr(segment.p_offset, segment.p_filesz);
        if (segment.p_type == PT_DYNAMIC) {
            dynamic = bytes;
        } else if (segment.p_type == PT_INTERP) {
            binary.interpreter = text_at(bytes, 0);
        } else {
            binary.segments.push_back(
                {segment.p_vaddr, bytes, (segment.p_flags & PF_X) != 0, (segment.p_flags & PF_W) != 0});
            if (header.e_shoff == 0 || binary.is_cut_off) {
                add_in_place_of_sections(segment, bytes, binary);
            }
        }
    }
    if (!dynamic.empty()) {
        DynamicReader(elf, header.e_machine, file, binary).read(dynamic);
    }
}

} // namespace ucxkit::audit::elf
