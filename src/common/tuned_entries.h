#pragma once

#include "common/text.h"

/// The entries that ucx-tune writes into a ucx.conf. Each starts with a mark:
///
///     # ucx-tune, format 1: NAME[ on PROCESSOR]
///     # ucx-tune, format 2: NAME=VALUE[ on PROCESSOR]
///
/// Comments follow, and then a section with the processor's conditions and the assignment.
namespace ucxkit::tuned {

constexpr const char *format_2_mark = "# ucx-tune, format 2: ";
constexpr const char *comment_mark = "# ucx-tune:";
/// Follows an entry for one processor, so that a line added below is not limited to it too.
constexpr const char *open_section = "[any processor]";

struct Entry {
    std::string name;
    /// As it stands now.
    std::string value;
    /// "AMD Genoa", or "" for any.
    std::string processor;
    /// That of the assignment, counted from 1.
    size_t line = 0;
    /// Someone has changed its value or its conditions, or that cannot be ruled out.
    bool is_edited = false;
    /// The lines, counted from 0, that can go without changing what any other line means.
    std::vector<size_t> own_lines;
};

std::vector<Entry> entries_in(const std::string &text);

/// How the entry can harm another program, as in "makes a sender ..."; or "".
std::string harm_of(const Entry &entry);

} // namespace ucxkit::tuned
