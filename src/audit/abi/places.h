#pragma once

#include "abi/model.h"

namespace ucxkit::audit::abi {

/// One of the types that a declaration names: its result, a parameter, or the whole of a member.
struct Place {
    std::string name;
    /// How many pointers lead to it.
    int depth = 0;
};

/// In the order in which Type::text has them. Two types of one shape have as many.
std::vector<Place> places_of(const Type &type);

/// The old tag of a struct, union or enum -> its new one.
using Renames = std::map<std::string, std::string>;

/// A tag was renamed if it is gone, and a new one has taken its place or has its members.
Renames find_renames(const Abi &old, const Abi &now);

enum class Likeness {
    same,
    /// It no longer tells which struct it points at.
    vaguer,
    different
};

Likeness compare_types(const Type &old, const Type &now, const Renames &renames);

} // namespace ucxkit::audit::abi
