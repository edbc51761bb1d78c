#pragma once

#include "common/text.h"
#include "ranges.h"

#include <cstdint>
#include <future>
#include <map>
#include <optional>
#include <set>

/// What programs built against one UCX depend on. A snapshot holds exactly this.
namespace ucxkit::audit::abi {

using Names = std::set<std::string>;

/// A type as the machine sees it: no typedefs, qualifiers or signs.
struct Type {
    /// As C would spell it.
    std::string text;
    /// What must stay the same. Pointers to structs all look alike here.
    std::string shape;
    /// The structs and enums that it mentions, as keys of Abi::records and Abi::enums.
    std::set<std::string> uses;
};

struct Member {
    /// Members of an unnamed struct or union appear as "outer.inner".
    std::string name;
    uint64_t bit_offset = 0;
    uint64_t bits = 0;
    Type type;
};

struct Record {
    std::string header;
    uint64_t bytes = 0;
    std::vector<Member> members;
};

inline const Member *member_named(const Record &record, const std::string &name)
{
    return find_first(record.members, [&](const Member &member) { return member.name == name; });
}

struct Enum {
    std::string header;
    std::map<std::string, int64_t> values;
};

struct Macro {
    std::string header;
    std::string value;
};

struct Library {
    std::string soname;
    std::set<std::string> exports;
};

struct Abi {
    std::string version;
    std::string arch;
    /// By stem: ucp, uct, ucs, ucm.
    std::map<std::string, Library> libraries;
    bool has_headers = false;
    bool has_types = false;
    /// The exported symbols that the public headers declare.
    std::map<std::string, Type> declared;
    std::map<std::string, Record> records;
    std::map<std::string, Enum> enums;
    /// The macros that are bits or masks. Values are as spell_constant has them.
    std::map<std::string, Macro> flags;
    /// The value of every macro that is an integer, since a flag may come to be spelt as any of them.
    /// Nothing in a snapshot of the first release, which knew only the flags spelt as a shift.
    std::optional<std::map<std::string, std::string>> constants;
    /// What could not be read, and why.
    Strings skipped;
};

/// "bit 4" for a single bit, and otherwise hexadecimal.
std::string spell_constant(uint64_t value);

/// Reads a snapshot that save_snapshot wrote, or a tree, whose headers are compiled in a thread of their own.
std::future<Abi> load(const std::string &target);
std::future<Abi> extract(const std::string &target);
Abi parse_snapshot(std::string_view text, const std::string &name);
void save_snapshot(const Abi &abi, const std::string &file);

} // namespace ucxkit::audit::abi
