#pragma once

#include "facts/facts.h"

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

struct MissingInclude {
    std::string header;
    std::string name;
};

/// The installed headers, by their names below the include directory.
class Headers {
public:
    explicit Headers(const Install &install);

    /// All of UCX's own, without the stubs.
    Strings names() const;
    bool exists(const std::string &name) const;
    const Directives &directives(const std::string &name);
    /// The UCX headers that `root` needs, directly or not, and that are not there.
    std::vector<MissingInclude> missing_from(const std::string &root);
    /// Whether ucx.pc puts the stubs on the search path.
    bool stubs_in_use() const { return stubs_in_use_; }

private:
    std::string resolve(const std::string &from, const Include &include) const;

    const Install &install_;
    bool stubs_in_use_ = false;
    std::map<std::string, Directives> parsed_;
};

Fact<std::string> find_device_api(const Install &install, const std::optional<std::string> &version);

} // namespace ucxkit::audit
