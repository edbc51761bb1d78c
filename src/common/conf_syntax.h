#pragma once

#include "common/text.h"

namespace ucxkit {

/// A line of ucx.conf, whose syntax is a dialect of INI.
struct ConfLine {
    enum class Kind { blank_or_comment, section, assignment, other };

    Kind kind = Kind::other;
    /// Without the white space and the byte order mark that an editor may have added.
    std::string text;
    /// Below an assignment, UCX takes such a line for a new value of that variable.
    bool is_indented = false;
    /// These three are those of an assignment.
    std::string name;
    std::string value;
    std::string value_and_comment;
};

/// One for each line, even an empty one.
std::vector<ConfLine> parse_conf(std::string_view whole);

} // namespace ucxkit
