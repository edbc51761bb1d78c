#pragma once

#include "common/text.h"

/// What ucx-audit shares with the build scripts. scripts/build/audit-data takes it from config/.
namespace ucxkit::audit::known {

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
    Strings driver_packages;
    bool needs_transport = false;
    Strings needs;
    // The rest tells what it needs where it runs.
    Strings carries;
    Strings adapter_lacks;
    Strings providers;
    Strings pci_devices;
    Strings device_files;
    Strings peer_drivers;
    Strings open_mpi_picks;
    bool only_connects = false;
    std::string since;
    std::string node_needs;
    std::string adapter_driver;
    std::string kernel_module;
    std::string container_flag;
    std::string hidden_by;
    std::string needs_unseen;
    std::string runs_with;
    std::string comes_from;
    std::string rpm_package;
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

} // namespace ucxkit::audit::known
