#pragma once

#include "known.h"
#include "ranges.h"

#include <array>
#include <optional>

namespace ucxkit::audit {

constexpr std::array<const char *, 4> core_libraries = {"ucp", "uct", "ucs", "ucm"};

/// libuct_ib-2be8eb38.so.0 is {"uct_ib", "-2be8eb38", ".so.0"}.
struct LibraryName {
    std::string stem;
    std::string suffix;
    std::string extension;

    bool is_core() const { return has(core_libraries, stem); }
    bool is_module() const { return !is_core() && stem != "ucs_signal"; }
};

/// Nothing unless `file_name` is one of UCX's libraries or modules.
std::optional<LibraryName> parse_library_name(std::string_view file_name);

/// "" unless the file is one of those.
std::string stem_of(const std::string &path);
bool is_module_file(std::string_view file_name);

/// "uct_ib_mlx5" is "ib-mlx5", and "ucm_cuda" is "ucm-cuda".
std::string module_name(std::string_view stem);

bool is_ucx_symbol(std::string_view name);

/// A device's driver or runtime, which only machines with that device have.
bool is_driver_library(std::string_view name);
/// One of those that comes with a toolkit, and not with the driver.
bool is_runtime_library(std::string_view name);
/// Whether `path` lies among a toolkit's link-time stand-ins for a driver, which do nothing.
bool is_link_time_stub(const std::string &path);

/// The entry in config/modules that has a file with this stem, or null.
const known::ModuleEntry *entry_of(const std::string &stem);
/// The one that links this library, or null.
const known::ModuleEntry *entry_with_library(std::string_view soname);
/// Whether --modules NAME means that entry: by UCX's name for it, or by configure's.
bool is_called(const known::ModuleEntry &entry, const std::string &name);

} // namespace ucxkit::audit
