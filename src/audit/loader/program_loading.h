#pragma once

#include "loader/module_loader.h"

namespace ucxkit::audit {

struct PluginLoad {
    std::string name;
    Attempt attempt;
};

/// Opens the libraries through which MPI reaches UCX at run time: Open MPI's and UCC's plug-ins.
/// If the program is an MPI launcher, the MPI library that belongs to it comes first.
std::vector<PluginLoad> load_plugins(Process &process, const Environment &environment);

/// One of UCX's libraries or modules.
struct LoadedLibrary {
    std::string name;
    /// Empty if it would not be in the process.
    std::string path;
    std::string reason;
    /// The path, with links resolved.
    std::string real_path = {};
    /// The libdir of the install that it belongs to. Empty for a module that lies apart from any.
    std::string install = {};
};

/// The UCX that a program or plug-in was compiled for.
struct ApiUser {
    std::string name;
    int minor = 0;
};

/// It holds no pointer into the files that it was read from.
struct ProgramLoading {
    std::vector<LoadedLibrary> libraries;
    /// The version of each install, by its libdir; empty where that has no libucp.
    std::map<std::string, std::string> versions;
    /// That of the libucp in the process, or "".
    std::string version;
    /// Those of each UCX in the process that was built with private sonames, as in "-nixl".
    Strings private_suffixes;
    std::vector<Fault> start_faults;
    /// By the file name of the plug-in, and the path of the module.
    std::vector<std::pair<std::string, std::vector<Fault>>> plugin_faults;
    std::map<std::string, std::vector<Fault>> module_faults;
    /// Modules that a library lists, and that have no file.
    std::vector<LoadedLibrary> absent_modules;
    std::vector<ApiUser> api_users;
    /// The real paths of the GPU drivers and runtimes in the process.
    Strings drivers;
    /// The variables that are set, and that the loader ignores because the program is privileged.
    Strings ignored_variables;
};

/// The libdir of the UCX that a library or module belongs to. Empty for a plug-in that lies apart.
std::string install_of(const FileSystem &files, const std::string &real_path);

/// The UCX libraries and modules that the program or plug-in at `path` would load.
ProgramLoading loading_of_program(const FileSystem &files, const std::string &path,
                                  const Environment &environment);

/// The UCX libraries and modules in `process`, and those among the `mapped` paths that it lacks.
ProgramLoading loading_of_process(const Process &process, const Strings &mapped);

/// Each file in the text of /proc/PID/maps, once. That of one that was replaced ends in " (deleted)".
Strings files_in_maps(std::string_view maps);

/// As loading_of_program, from the text of /proc/PID/maps.
ProgramLoading loading_in_maps(const FileSystem &files, std::string_view maps);

} // namespace ucxkit::audit
