#include "doctor/host/devices.h"

#include <set>

namespace ucxkit::audit {
namespace {

std::string driver_of(const FileSystem &files, const std::string &device)
{
    const std::string link = device + "/driver";
    const std::string name =
        files.kind_of(link) == disk::Kind::link ? base_name(files.link_target(link)) : "";
    // That of a sub-function is called mlx5_core.sf.
    return name.substr(0, name.find('.'));
}

/// "4: ACTIVE" is "ACTIVE".
std::string name_of_state(const FileSystem &files, const std::string &path)
{
    const std::string line = first_line_of(files, path).value_or("");
    return std::string(trim(line.substr(line.find(':') + 1)));
}

std::map<std::string, std::string> read_gids(const FileSystem &files, const std::string &port)
{
    std::map<std::string, std::string> addresses;
    for (const std::string &index : names_in(files, port + "/gids")) {
        if (matches("*[1-9a-f]*", text_of(files, port + "/gids/" + index))) {
            addresses[index] = first_line_of(files, port + "/gid_attrs/ndevs/" + index).value_or("");
        }
    }
    return addresses;
}

std::vector<Port> read_ports(const FileSystem &files, const std::string &directory)
{
    std::vector<Port> ports;
    const Strings interfaces = names_in(files, directory + "/device/net");
    const std::string interface = first_line_of(files, directory + "/parent")
                                      .value_or(interfaces.size() == 1 ? interfaces.front() : "");
    for (const std::string &number : names_in(files, directory + "/ports")) {
        const std::string port = directory + "/ports/" + number;
        ports.push_back({base_name(directory) + ":" + number, name_of_state(files, port + "/state"),
                         interface, first_line_of(files, port + "/link_layer") == "Ethernet",
                         first_line_of(files, port + "/rate").value_or(""),
                         first_line_of(files, "/sys/class/net/" + interface + "/mtu").value_or("")});
        if (ports.back().is_ethernet && ports.back().state == "ACTIVE" &&
            files.is_directory(port + "/gids")) {
            ports.back().addresses = read_gids(files, port);
        }
    }
    return ports;
}

DeviceFile file_of_adapter(const FileSystem &files, const std::string &adapter)
{
    const std::string directory = "/sys/class/infiniband_verbs/";
    for (const std::string &name : names_in(files, directory)) {
        if (first_line_of(files, directory + name + "/ibdev") == adapter) {
            return {"/dev/infiniband/" + name, files.status_of("/dev/infiniband/" + name)};
        }
    }
    return {};
}

/// The kernel keeps routes only for interfaces that are up. This way needs no socket, and works for another
/// process.
std::set<std::string> interfaces_with_address(const FileSystem &kernel, const std::string &directory)
{
    std::set<std::string> names;
    for (const std::string &line : lines_of(text_of(kernel, directory + "/route"))) {
        names.insert(words(line).front());
    }
    for (const std::string &line : lines_of(text_of(kernel, directory + "/if_inet6"))) {
        // UCX takes no link-local address.
        if (!starts_with(line, "fe80")) {
            names.insert(words(line).back());
        }
    }
    if (contains(text_of(kernel, directory + "/fib_trie"), "127.255.255.255")) {
        names.insert("lo");
    }
    return names;
}

} // namespace

std::vector<PciDevice> read_pci_devices(const Host &host)
{
    const FileSystem &files = *host.files;
    const std::string directory = "/sys/bus/pci/devices/";
    std::vector<PciDevice> devices;
    for (const std::string &address : names_in(files, directory)) {
        // One file has it all, and a large node has a thousand devices.
        const std::string event = replace_all(text_of(files, directory + address + "/uevent"), "=", ":");
        std::string device_class = field_in(event, "PCI_CLASS").value_or("");
        device_class.insert(0, 6 - std::min<size_t>(device_class.size(), 6), '0');
        devices.push_back({lower(field_in(event, "PCI_ID").value_or("") + ":" + device_class),
                           field_in(event, "DRIVER").value_or("")});
    }
    return devices;
}

std::vector<Adapter> read_adapters(const Host &host)
{
    const FileSystem &files = *host.files;
    std::vector<Adapter> adapters;
    for (const std::string &name : names_in(files, "/sys/class/infiniband")) {
        const std::string directory = "/sys/class/infiniband/" + name;
        const std::string driver =
            files.is_file(directory + "/parent") ? software_driver : driver_of(files, directory + "/device");
        adapters.push_back({name, driver, name_of_state(files, directory + "/node_type") == "RNIC",
                            file_of_adapter(files, name), read_ports(files, directory)});
    }
    return adapters;
}

std::vector<DeviceFile> find_device_files(const FileSystem &files, const std::string &pattern)
{
    std::vector<DeviceFile> found;
    for (const std::string &name : names_in(files, directory_of(pattern))) {
        const std::string path = directory_of(pattern) + "/" + name;
        if (const auto status = matches(pattern, path) ? files.status_of(path) : std::nullopt) {
            found.push_back({path, status});
        }
    }
    return found;
}

std::vector<Interface> read_interfaces(const Host &host)
{
    const std::set<std::string> addressed = interfaces_with_address(*host.kernel, host.process + "/net");
    std::vector<Interface> interfaces;
    for (const std::string &line : lines_of(host.kernel->read(host.process + "/net/dev"))) {
        if (!contains(line, ":")) {
            continue;
        }
        const std::string name = line.substr(0, line.find(':'));
        const std::string directory = "/sys/class/net/" + name;
        const auto attribute = [&](const char *file) {
            return first_line_of(*host.files, directory + file).value_or("");
        };
        const bool is_ready = addressed.count(name) != 0 && !ends_with(attribute("/operstate"), "down");
        const std::string speed = is_ready ? attribute("/speed") : "";
        interfaces.push_back({name, is_ready, host.files->is_directory(directory + "/bridge"),
                              matches("[1-9]*", speed) ? speed + " Mb/s" : "", attribute("/mtu")});
    }
    std::sort(interfaces.begin(), interfaces.end(),
              [](const Interface &a, const Interface &b) { return a.name < b.name; });
    return interfaces;
}

} // namespace ucxkit::audit
