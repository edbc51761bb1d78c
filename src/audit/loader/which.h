#pragma once

#include "base/text.h"

namespace audit {

struct LoadedLibrary {
    std::string name;
    /// Empty if the loader would not find it.
    std::string path;
    std::string reason;
    /// The path, with links resolved.
    std::string real_path = {};
};

/// A library that is not UCX's, that one of UCX's needs, and that the loader would not find.
struct MissingLibrary {
    std::string name;
    std::string needed_by;
};

struct Loading {
    std::vector<LoadedLibrary> libraries;
    std::vector<MissingLibrary> missing;
};

struct LoaderEnvironment {
    /// Where a program's bare name is looked up.
    std::string program_path;
    std::string library_path;
    std::string preload;
};

/// The UCX libraries and modules that `program` would load, by the rules of ld.so(8).
Loading which_for_program(const std::string &program, const LoaderEnvironment &environment);

/// The same from the text of /proc/PID/maps.
Loading which_from_maps(std::string_view maps);

} // namespace audit
