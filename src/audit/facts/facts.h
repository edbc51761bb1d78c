#pragma once

#include "facts/install.h"

namespace ucxkit::audit {

/// Something known, with its evidence; or unknown, with the reason.
template <typename Value> struct Fact {
    std::optional<Value> value;
    std::string evidence;
};

struct Switches {
    Fact<bool> assertions;
    Fact<bool> params_check;
    Fact<bool> multi_thread;
    Fact<bool> debug_data;
    Fact<bool> stats;
    Fact<bool> profiling;
    Fact<std::string> max_log_level;
};

/// The on-or-off switches by their names in the JSON.
constexpr std::array<std::pair<const char *, Fact<bool> Switches::*>, 6> boolean_switches = {{
    {"assertions", &Switches::assertions},
    {"params_check", &Switches::params_check},
    {"multi_thread", &Switches::multi_thread},
    {"debug_data", &Switches::debug_data},
    {"stats", &Switches::stats},
    {"profiling", &Switches::profiling},
}};

/// A module that `host` will try to load.
struct ListedModule {
    std::string stem;
    std::string host;
};

/// What a configure line or a build record says, as switch name -> value.
struct Claim {
    std::string source;
    std::map<std::string, std::string> values;
};

/// The baseline of aarch64 code that has no debug information, and is not for armv8-a.
constexpr const char *arm_lse_or_later = "armv8.1-a or later";

struct Facts {
    Fact<std::string> version;
    Fact<std::string> arch;
    /// release, debug or mixed.
    Fact<std::string> profile;
    /// The switches that are on and that a release build has off.
    Strings beyond_release;
    Switches switches;
    Fact<Strings> modules;
    std::vector<ListedModule> listed_modules;
    /// Those of the modules that a third party added.
    Strings plugin_stems;
    /// By the name of each module that may be built with no transport: its own and its children's.
    std::map<std::string, Fact<Strings>> transports;
    Fact<std::string> cpu;
    Fact<std::string> compiler;
    /// The oldest that loads it.
    Fact<std::string> glibc;
    /// real, stub, broken or none.
    Fact<std::string> device_api;
    std::vector<Claim> claims;
};

Facts gather_facts(const Install &install);

/// Both are empty if no symbol version of glibc is needed.
struct GlibcNeed {
    std::string number;
    std::string symbol_version;
};

GlibcNeed oldest_glibc_for(const Binary &binary);
Fact<std::string> version_of(const Binary &ucp);
/// The line of its .comment section that names its own compiler, or "".
std::string compiler_line_of(const Binary &binary);
Fact<std::string> compiler_of(const Binary &binary);
/// The names in `host`'s list for a framework. `shipped` are the stems of the module files at hand.
Strings modules_listed_in(const Binary &host, const std::string &framework, const Strings &shipped);

Fact<std::string> find_version(const Install &install);
Switches find_switches(const Libraries &libraries, const std::optional<std::string> &version);
std::vector<ListedModule> find_listed_modules(const Install &install);
Strings find_plugins(const Install &install, const std::vector<ListedModule> &listed);
std::map<std::string, Fact<Strings>> find_transports(const Install &install);
Fact<std::string> find_cpu_baseline(const Libraries &libraries);
/// The transports for which it exports uct_NAME_tl, sorted.
Strings transports_in(const Binary &library);
std::vector<Claim> find_claims(const Install &install);
Claim parse_configure_line(std::string_view line);

/// Whether a file that states "1.13" or "1.13.1-rc1" may belong to the libraries of "1.13.1".
bool versions_agree(const std::string &actual, const std::string &stated);
/// The 13 of "1.13.1".
int minor_of(const std::string &version);

} // namespace ucxkit::audit
