#pragma once

#include "common/sizes.h"
#include "facts/install.h"

namespace ucxkit::audit {

/// How UCX reads the value of a variable.
struct Syntax {
    /// The end of its parser's name: "memunits" for ucs_config_sscanf_memunits. Empty if it is deprecated.
    std::string kind;
    /// The choices of an enumeration, or the keys of KEY:VALUE pairs.
    Strings words;
    /// That of a list's items, if it has any.
    std::vector<Syntax> item;
};

struct Variable {
    Syntax syntax;
    /// The stem of the library that reads it.
    std::string library;
    std::string default_value;
};

/// The names that one UCX understands in its settings.
struct Vocabulary {
    /// By names such as UCX_TLS. Several libraries may read one name.
    std::multimap<std::string, Variable> variables;
    /// What UCX_TLS takes for groups of transports. A member that ends in ":aux" only sets up connections.
    std::map<std::string, Strings> aliases;

    /// The first of that name, or null.
    const Variable *find(const std::string &name) const;
};

/// Reads the tables from which UCX's own parser works.
Vocabulary read_vocabulary(const Libraries &libraries);

/// If UCX 1.`minor` refuses `value`, what it would take instead, as in "y or n".
/// A syntax that is not known here takes anything.
std::optional<std::string> expected_instead_of(const std::string &value, const Syntax &syntax, int minor);

/// The items of a list as UCX splits it: at commas, with no empty one and with spaces kept.
Strings items_of(const std::string &list);

} // namespace ucxkit::audit
