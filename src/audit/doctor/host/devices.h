#pragma once

#include "doctor/host/host.h"

/// The hardware, as /sys, /proc and /dev show it.
namespace ucxkit::audit {

struct PciDevice {
    /// VENDOR:DEVICE:CLASS, in hexadecimal.
    std::string identity;
    /// Empty if none is bound.
    std::string driver;
};

struct DeviceFile {
    std::string path;
    /// Nothing if it is not there.
    std::optional<disk::Status> status;
};

struct Port {
    /// As in "mlx5_0:1".
    std::string name;
    /// As in "ACTIVE".
    std::string state;
    /// The network interface of a RoCE port, if it is known.
    std::string interface;
    bool is_ethernet = false;
    /// As in "200 Gb/sec (4X HDR)". The MTU is that of a RoCE port's interface.
    std::string rate = {};
    std::string mtu = {};
    /// The entries of a RoCE port's table of addresses that are not empty: the interface of each, by its
    /// index.
    std::optional<std::map<std::string, std::string>> addresses = {};
};

/// The driver of an adapter that the kernel plays on a network interface.
constexpr const char *software_driver = "software";

/// One that the kernel has an RDMA driver for.
struct Adapter {
    std::string name;
    /// That of its PCI device.
    std::string driver;
    bool is_iwarp = false;
    /// Through which programs reach it. The path is empty if the kernel offers none.
    DeviceFile file;
    std::vector<Port> ports;
};

struct Interface {
    std::string name;
    /// It is up, and has an address.
    bool is_ready = false;
    bool is_bridge = false;
    /// As in "25000 Mb/s"; empty if it has none.
    std::string rate = {};
    std::string mtu = {};
};

std::vector<PciDevice> read_pci_devices(const Host &host);
std::vector<Adapter> read_adapters(const Host &host);
/// The files whose paths match. Only the last part of the pattern may have wildcards.
std::vector<DeviceFile> find_device_files(const FileSystem &files, const std::string &pattern);
/// Those in the namespace of the process.
std::vector<Interface> read_interfaces(const Host &host);
/// Host::read_addresses for this machine. It leaves out the link-local ones of IPv6, as UCX does.
std::vector<Address> read_own_addresses();

} // namespace ucxkit::audit
