#pragma once

#include "common/error.h"
#include "common/text.h"
#include "ranges.h"

#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <unordered_map>

struct Elf;

namespace ucxkit::audit {

constexpr const char *cut_off_or_corrupt = "is cut off or corrupt; get a whole copy";

/// Zeroes for what lies beyond the bytes.
template <typename Record> Record record_at(std::string_view bytes, uint64_t offset)
{
    Record record{};
    if (offset <= bytes.size() && bytes.size() - offset >= sizeof record) {
        memcpy(&record, bytes.data() + offset, sizeof record);
    }
    return record;
}

/// Up to the next NUL, or to the end of the bytes.
inline std::string_view string_at(std::string_view bytes, uint64_t offset)
{
    bytes.remove_prefix(std::min<uint64_t>(offset, bytes.size()));
    return bytes.substr(0, bytes.find('\0'));
}

struct Export {
    /// Empty if the symbol has none.
    std::string_view version;
    uint64_t bytes = 0;
    uint64_t address = 0;
};

struct Import {
    std::string_view name;
    std::string_view version = {};
    /// Looked up at its first call, unless all is bound at once.
    bool is_lazy = false;
    /// The address at which the loader stores it.
    uint64_t slot = 0;

    bool operator==(std::string_view other) const { return name == other; }
};

/// A symbol version, such as IBVERBS_1.12, that `library` must define.
struct VersionNeed {
    std::string_view library;
    std::string_view version;
};

struct Segment {
    uint64_t address = 0;
    std::string_view bytes;
    bool is_code = false;
    bool is_writable = false;
};

/// The loader's tables, as they lie in the file. Each may run on to the end of its segment but the first.
struct DynamicTables {
    std::string_view relocations;
    std::string_view symbols;
    std::string_view names;
};

/// An ELF file or a static archive, mapped as data and never loaded.
/// The views live as long as the object.
class Binary {
public:
    /// Throws InputError, naming `label`, unless all that the loader reads is whole.
    Binary(const std::string &file, std::string label);
    /// One with no file, for a test to fill in.
    Binary() = default;

    static bool is_elf(const std::string &file);

    /// Whether the constant data holds `text`. Debug information does not count.
    bool holds(std::string_view text) const;
    /// Each run of printable characters in the constant data that ends in NUL and holds `part`.
    Strings strings_with(std::string_view part) const;
    /// Each absolute path in the constant data that ends in `end`.
    Strings paths_ending_in(const std::string &end) const;
    /// From an address to the end of its segment; empty if no segment has it.
    std::string_view bytes_at(uint64_t address) const;
    /// What the first C unit's debug information says of its compiler and flags.
    std::optional<std::string> producer() const;

    std::string file;
    std::string label;
    std::string arch;
    bool is_archive = false;
    bool is_program = false;
    /// False for a static program, and for a file that holds only debug information.
    bool is_dynamic = false;
    /// What follows the segments is damaged. The loader does not mind.
    bool is_cut_off = false;
    std::string interpreter;
    std::string soname;
    Strings needed;
    std::optional<std::string> rpath;
    std::optional<std::string> runpath;
    bool no_default_paths = false;
    bool binds_now = false;
    bool executable_stack = false;
    bool text_relocations = false;
    /// A name occurs once for each of its versions.
    std::unordered_multimap<std::string_view, Export> exports;
    /// Without weak ones, which need not resolve. A variable that a program holds a copy of is one.
    std::vector<Import> imports;
    std::vector<std::string_view> versions;
    std::vector<VersionNeed> version_needs;
    std::vector<Segment> segments;
    DynamicTables tables;
    std::vector<std::string_view> code;
    std::vector<std::string_view> constants;
    /// False if sections were stripped, and the segments mix code with data.
    bool code_is_known = true;
    bool has_symbol_table = false;
    bool has_debug_information = false;
    Strings comments;

private:
    using Handle = std::unique_ptr<Elf, int (*)(Elf *)>;

    void read_file();
    void read_archive(int descriptor);

    Handle elf_{nullptr, nullptr};
    std::vector<Handle> members_;
};

} // namespace ucxkit::audit
