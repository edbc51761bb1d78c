#include "doctor/reach.h"

#include <fmt/format.h>

namespace ucxkit::audit {
namespace {

const known::ModuleEntry &entry_named(const std::string &name)
{
    return *find_first(known::module_entries,
                       [&](const known::ModuleEntry &entry) { return entry.name == name; });
}

Reach reach_interfaces(const Situation &situation)
{
    const auto &[interfaces, why_unknown] = situation.node.interfaces;
    if (!interfaces) {
        return {unknown_at(Step::device, why_unknown)};
    }
    Reach reach{std::nullopt, true};
    for (const Interface &interface : *interfaces) {
        if (interface.is_ready && !(interface.is_bridge && situation.is_off("UCX_TCP_BRIDGE_ENABLE"))) {
            reach.devices.push_back(interface.name);
        }
    }
    if (reach.devices.empty()) {
        reach.obstacle = {Step::device, "no network interface is up with an address",
                          "bring one up, as with 'ip link set lo up'"};
    }
    return reach;
}

/// NVIDIA's management library has its release in its file's name, and works with no other kernel driver.
std::optional<Obstacle> release_obstacle(const Situation &situation, const known::ModuleEntry &entry)
{
    const Subject &subject = situation.subject;
    const std::string kernel = value_or(situation.node.drivers.value->releases, entry.kernel_module, "");
    for (const Object &object : subject.process.objects()) {
        const bool is_it =
            has(entry.driver_libraries, "libnvidia-ml") && contains(object.path, "/libnvidia-ml.so");
        const std::string path = is_it ? subject.system->files().real_path(object.path).value_or("") : "";
        if (!kernel.empty() && matches("*.so.[0-9]*.[0-9]*", path) && !ends_with(path, ".so." + kernel)) {
            return Obstacle{
                Step::device, fmt::format("{} does not match the kernel's driver {}", path, kernel),
                "reboot after an upgrade of the driver; in a container, remove the image's own copy"};
        }
    }
    return std::nullopt;
}

Obstacle absence_of_files(const Node &node, const Drivers &drivers, const known::ModuleEntry &entry,
                          const std::string &pattern)
{
    if (has(drivers.present, "/sys/module/" + entry.kernel_module)) {
        const std::string flag = entry.container_flag.empty() ? "--device " + pattern : entry.container_flag;
        return {Step::device,
                fmt::format("the driver {} is loaded, but there is no {}", entry.kernel_module, pattern),
                "in a container, pass " + flag + "; on the host, load the driver anew"};
    }
    const std::string remedy = "modprobe " + entry.kernel_module;
    if (entry.pci_devices.empty()) {
        return {Step::device, "there is no " + pattern, remedy};
    }
    if (find_pci_device(node, entry.pci_devices) == nullptr) {
        return {Step::device, "no such device is here", "use another node"};
    }
    return {Step::device, "the device is here, but its driver " + entry.kernel_module + " is not loaded",
            remedy};
}

Reach reach_device_files(const Situation &situation, const known::ModuleEntry &entry)
{
    const Node &node = situation.node;
    if (!node.drivers.value) {
        return {unknown_at(Step::device, node.drivers.evidence)};
    }
    const Drivers &drivers = *node.drivers.value;
    // A desktop's graphics have the same driver and files as an accelerator.
    const bool has_driver = has(drivers.present, "/sys/module/" + entry.kernel_module) ||
                            !drivers.files.at(entry.device_files.front()).empty();
    Reach reach{std::nullopt,
                entry.pci_devices.empty() ? has_driver : find_pci_device(node, entry.pci_devices) != nullptr};
    for (const std::string &pattern : entry.device_files) {
        if (drivers.files.at(pattern).empty()) {
            reach.obstacle = absence_of_files(node, drivers, entry, pattern);
            return reach;
        }
    }
    reach.obstacle = release_obstacle(situation, entry);
    for (const std::string &pattern : entry.device_files) {
        const std::vector<DeviceFile> &files = drivers.files.at(pattern);
        const auto is_denied = [&](const DeviceFile &file) { return denial_of(node, file).has_value(); };
        if (!reach.obstacle && all_of(files, is_denied)) {
            reach.obstacle = denial_of(node, files.front());
        }
    }
    return reach;
}

/// The needs of the entry, after those of the entries that it needs.
std::vector<Reach> reaches_of(const Situation &situation, const Transport &transport,
                              const known::ModuleEntry &entry)
{
    std::vector<Reach> reaches;
    for (const std::string &name : entry.needs) {
        // An entry's own adapters are some of its parent's.
        if (entry.node_needs != "adapter" || entry_named(name).node_needs != "adapter") {
            append(reaches, reaches_of(situation, transport, entry_named(name)));
        }
    }
    if (entry.node_needs == "adapter") {
        reaches.push_back(reach_adapters(situation, transport.name, entry.adapter_driver));
    } else if (entry.node_needs == "peer-memory") {
        reaches.push_back(reach_peer_memory(situation, transport.stem));
    }
    if (!entry.device_files.empty()) {
        reaches.push_back(reach_device_files(situation, entry));
        // The files of an adapter's helper come and go with its kernel module.
        reaches.back().has_hardware |= entry.node_needs == "adapter";
    }
    if (!entry.needs_unseen.empty()) {
        reaches.push_back(
            {unknown_at(Step::permitted, "no file shows " + entry.needs_unseen), !entry.pci_devices.empty()});
    }
    return reaches;
}

std::vector<Reach> reaches_of(const Situation &situation, const Transport &transport)
{
    std::vector<Reach> reaches;
    if (transport.entry != nullptr) {
        reaches = reaches_of(situation, transport, *transport.entry);
    }
    if (transport.name == "self") {
        return {{std::nullopt, true}};
    }
    if (transport.name == "tcp") {
        return {reach_interfaces(situation)};
    }
    if (transport.name == "posix" || transport.name == "sysv") {
        return {reach_shared_memory(situation, transport.name)};
    }
    // Such as gga_mlx5, which is in mlx5's module and works only on a DPU.
    if (transport.entry == nullptr || !has(transport.entry->carries, transport.name)) {
        reaches.push_back({unknown_at(Step::device, "no file shows what it needs")});
    }
    return reaches;
}

} // namespace

const PciDevice *find_pci_device(const Node &node, const Strings &patterns)
{
    if (!node.pci_devices.value) {
        return nullptr;
    }
    return find_first(*node.pci_devices.value, [&](const PciDevice &device) {
        const auto is_it = [&](const std::string &pattern) { return matches(pattern, device.identity); };
        // One that is handed to a guest is not this system's to use.
        return device.driver != "vfio-pci" && any_of(patterns, is_it);
    });
}

std::optional<Obstacle> denial_of(const Node &node, const DeviceFile &file)
{
    if (!node.rights.value) {
        return unknown_at(Step::permitted, node.rights.evidence);
    }
    const disk::Status status = file.status.value_or(disk::Status());
    if (node.rights.value->may_read_and_write(status)) {
        return std::nullopt;
    }
    if ((status.mode & 6U) == 6U) {
        return Obstacle{Step::permitted, "the job or container is denied " + file.path,
                        "ask the scheduler for the device, or pass --device " + file.path};
    }
    return Obstacle{
        Step::permitted,
        fmt::format("this user may not read and write {} (mode {:o})", file.path, status.mode),
        fmt::format("chmod 666 {}{}", file.path,
                    status.group == 0 ? "" : fmt::format(", or join its group {}", status.group))};
}

void examine_reach(const Situation &situation, Transports &transports)
{
    for (Transport &transport : transports) {
        const std::vector<Reach> reaches = reaches_of(situation, transport);
        transport.has_hardware =
            !reaches.empty() && all_of(reaches, [](const Reach &reach) { return reach.has_hardware; });
        for (const Step step : {Step::device, Step::permitted, Step::selected}) {
            for (const Reach &reach : reaches) {
                transport.stop(reach.obstacle && reach.obstacle->step == step ? reach.obstacle
                                                                              : std::nullopt);
            }
        }
        for (const Reach &reach : reaches) {
            append(transport.reached_devices, reach.devices);
        }
        transport.devices = transport.reached_devices;
    }
}

} // namespace ucxkit::audit
