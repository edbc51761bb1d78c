#pragma once

#include "base/text.h"

/// What ucx-audit shares with the build scripts. scripts/build/audit-data takes it from config/.
namespace audit::known {

/// From config/modules, whose README.md explains the members.
struct ModuleEntry {
    std::string name;
    Strings files;
    std::string built_into;
    std::string symbol;
    Strings driver_libraries;
    Strings runtime_libraries;
    Strings libraries;
    Strings deb_depends;
    Strings conda;
    bool needs_transport = false;
};

/// From config/profiles.
struct ProfileEntry {
    std::string name;
    /// As in "assertions=off". Threading is not among them.
    Strings switches;
};

/// A row of config/evidence.table.
struct Evidence {
    std::string name;
    std::string value;
    /// Empty in a switch's last row, whose value holds when no text is found.
    std::string library;
    std::string import;
    std::string text;
};

extern const std::vector<ModuleEntry> module_entries;
extern const std::vector<ProfileEntry> profile_entries;
extern const std::vector<Evidence> switch_evidence;

} // namespace audit::known
