#pragma once

#include "base/text.h"

#include <array>
#include <optional>

namespace audit {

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

/// "uct_ib_mlx5" is "ib-mlx5", and "ucm_cuda" is "ucm-cuda".
std::string module_name(std::string_view stem);

bool is_ucx_symbol(std::string_view name);

/// A device's driver or runtime, which only machines with that device have.
bool is_driver_library(std::string_view name);

} // namespace audit
