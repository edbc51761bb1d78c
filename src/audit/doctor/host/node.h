#pragma once

#include "doctor/host/devices.h"
#include "doctor/host/rights.h"

namespace ucxkit::audit {

/// What the kernel's modules offer for the entries in config/modules.
struct Drivers {
    /// By the patterns in device_files.
    std::map<std::string, std::vector<DeviceFile>> files;
    /// Those of the paths in peer_drivers, and of /sys/module/KERNEL_MODULE, that are there.
    Strings present;
    /// By kernel_module, for those that tell theirs.
    std::map<std::string, std::string> releases;
};

struct SharedMemory {
    /// Nothing if there is no /dev/shm.
    std::optional<disk::Status> directory;
    /// The largest System V segment.
    std::optional<uint64_t> most_segment_bytes;
    /// Nothing in a kernel without Yama.
    std::optional<std::string> ptrace_scope;
};

/// A fact that is unknown holds the reason.
struct Node {
    std::optional<std::string> name;
    Processor processor;
    Fact<Rights> rights;
    Fact<std::vector<PciDevice>> pci_devices;
    Fact<std::vector<Adapter>> adapters;
    Fact<Drivers> drivers;
    Fact<std::vector<Interface>> interfaces;
    Fact<SharedMemory> memory;
    Texts ucx_confs;
    Texts open_mpi_confs;
    /// What went wrong with each read that failed or hung.
    Strings failures;
};

/// Only reads. The two lists name the files of settings to read as well.
Node read_node(const Host &host, const Strings &ucx_confs, const Strings &open_mpi_confs);

} // namespace ucxkit::audit
