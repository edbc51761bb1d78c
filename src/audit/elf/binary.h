#pragma once

#include "base/text.h"

#include <memory>
#include <optional>
#include <unordered_set>

struct Elf;
struct Elf_Scn;

namespace audit {

/// An ELF file or a static archive, mapped as data and never loaded.
/// The views live as long as the object.
class Binary {
public:
    /// Throws InputError, naming `label`, unless the file is whole.
    Binary(const std::string &file, std::string label);
    /// One with no file, for a test to fill in.
    Binary();

    static bool is_elf(const std::string &file);

    /// Whether the constant data holds `text`. Debug information does not count.
    bool holds(std::string_view text) const;
    /// Each run of printable characters in the constant data that ends in NUL and holds `part`.
    Strings strings_with(std::string_view part) const;
    /// What the first C unit's debug information says of its compiler and flags.
    std::optional<std::string> producer() const;

    std::string file;
    std::string label;
    std::string arch;
    bool is_archive = false;
    std::string soname;
    Strings needed;
    std::optional<std::string> rpath;
    std::optional<std::string> runpath;
    bool no_default_paths = false;
    bool executable_stack = false;
    bool text_relocations = false;
    std::unordered_set<std::string_view> exports;
    /// Without weak ones, which need not resolve.
    std::vector<std::string_view> imports;
    std::vector<std::string_view> code;
    std::vector<std::string_view> constants;
    Strings comments;

private:
    using Handle = std::unique_ptr<Elf, int (*)(Elf *)>;

    void read_object(Elf *elf);
    void read_segments(Elf *elf);
    void read_dynamic(Elf *elf, Elf_Scn *section, size_t names);
    void read_symbols(Elf *elf, Elf_Scn *section, size_t names);
    std::string_view bytes_of(Elf_Scn *section) const;
    template <typename Value> Value require(Value value) const;

    Handle elf_;
    std::vector<Handle> members_;
};

} // namespace audit
