#pragma once

#include "common/text.h"

#include <map>

namespace ucxkit::audit {

/// Library name -> the one path that the loader tries.
using LoaderCache = std::map<std::string, std::string>;

/// Reads glibc's ld.so.cache for one architecture. `subdirectories` are those that the loader searches
/// on this CPU, best first. A damaged cache gives what could be read, as it does for the loader.
LoaderCache parse_loader_cache(std::string_view bytes, const std::string &arch,
                               const Strings &subdirectories);

} // namespace ucxkit::audit
