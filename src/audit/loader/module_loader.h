#pragma once

#include "loader/settings.h"

namespace ucxkit::audit {

/// One file that UCX would try, or a listed module for which it would find none.
struct ModuleLoad {
    std::string stem;
    /// The file's name alone if there is no such file.
    std::string path;
    /// Why UCX tries it.
    std::string reason;
    /// It lies in the directory that was compiled into libucs, which is not the one beside it.
    bool is_in_compiled_directory = false;
    /// Nothing if there is no such file.
    std::optional<Attempt> attempt;
};

/// From 1.22, UCX loads whatever it finds, in the directory's order.
bool scans_for_modules(const Binary &ucs);

/// What UCX puts after libFRAMEWORK_NAME when it opens a module, given the file name of its libucs.
/// The first is the usual one.
Strings module_endings(const Binary &ucs, const std::string &file_name);

enum class ModuleOrder {
    as_stored,
    /// Where the directory's order decides, each module must load as if it came first. None stays loaded.
    worst
};

/// Does what the UCX in `process` would, by the time that all its frameworks are in use.
/// Before 1.22, UCX opens the modules that its libraries list; from 1.22, every module in its directories,
/// UCX_PLUGIN_PATH included. Both look beside libucs, and then in the prefix that UCX was built for, or in
/// UCX_MODULE_DIR.
std::vector<ModuleLoad> load_modules(Process &process, const Environment &settings, ModuleOrder order);

} // namespace ucxkit::audit
