#pragma once

#include "common/text.h"

#include <map>
#include <set>
#include <unordered_set>

namespace ucxkit::audit {

struct Include {
    std::string name;
    bool quoted = false;
    /// Under an #if other than the include guard.
    bool conditional = false;
};

/// What a header's directives say, with no preprocessor run.
struct Directives {
    std::vector<Include> includes;
    /// The headers that it tests with __has_include.
    Strings probed;
    bool forwards = false;
    /// It holds nothing but comments.
    bool is_empty = true;
    /// It ends inside a comment or an #if.
    bool is_cut_off = false;
    /// Macros with no parameters.
    std::map<std::string, std::string> macros;
};

Directives read_directives(std::string_view source);

/// The identifiers outside any braces and directives that are not a struct's, union's or enum's tag.
std::unordered_set<std::string> top_level_names(std::string_view source);

} // namespace ucxkit::audit
