#pragma once

#include "base/finding.h"
#include "base/text.h"

namespace audit {

struct LoadedLibrary {
    std::string name;
    /// Empty if the loader would not find it.
    std::string path;
    std::string reason;
};

struct WhichResult {
    std::vector<LoadedLibrary> libraries;
    Findings findings;
};

struct LoaderEnvironment {
    std::string library_path;
    std::string preload;
};

/// The UCX libraries and modules that `program` would load, by the rules of ld.so(8).
WhichResult which_for_program(const std::string &program, const LoaderEnvironment &environment);

/// The same from the text of /proc/PID/maps.
WhichResult which_from_maps(std::string_view maps);

} // namespace audit
