// What the transports of RDMA need.
#include "doctor/reach.h"

#include <fmt/format.h>
#include <linux/capability.h>

namespace ucxkit::audit {
namespace {

/// Two processes fail with 32 MiB, and exchange messages with 64.
constexpr uint64_t least_lockable_bytes = 64U << 20U;

/// An item of the key providers.
struct AdapterKind {
    std::string provider;
    std::string kernel_module;
};

/// The entry that stands for adapters of all kinds.
const known::ModuleEntry &general_entry()
{
    return *find_first(known::module_entries, [](const auto &entry) { return !entry.providers.empty(); });
}

std::optional<AdapterKind> kind_with_driver(const std::string &driver)
{
    for (const std::string &item : general_entry().providers) {
        if (const Strings parts = split(item, ':'); parts.size() == 3 && parts[0] == driver) {
            return AdapterKind{parts[1], parts[2]};
        }
    }
    return std::nullopt;
}

/// Whether an adapter with that driver carries the transport. `wanted_driver` is empty if any will do.
bool can_carry(const std::string &driver, const std::string &transport, const std::string &wanted_driver)
{
    const auto rules_it_out = [&](const known::ModuleEntry &entry) {
        return entry.adapter_driver == driver && has(entry.adapter_lacks, transport);
    };
    return (wanted_driver.empty() || wanted_driver == driver) && none_of(known::module_entries, rules_it_out);
}

/// The providers that the files in libibverbs's directory and the environment name.
Strings named_providers(const Subject &subject, const std::string &directory)
{
    Strings names =
        words(replace_all(replace_all(value_in(subject.environment, "RDMAV_DRIVERS"), ":", " "), ";", " "));
    for (const std::string &file : names_in(subject.system->files(), directory)) {
        for (const std::string &line : lines_of(text_of(subject.system->files(), directory + "/" + file))) {
            if (const Strings parts = words(line); parts.size() == 2 && parts[0] == "driver") {
                names.push_back(parts[1]);
            }
        }
    }
    return names;
}

/// libibverbs holds the patterns of its providers' paths, such as "lib%s-rdmav34.so", and the directory that
/// names them.
std::optional<Obstacle> provider_obstacle(const Subject &subject, const Adapter &adapter)
{
    const std::optional<Object> library = subject.process.library("ibverbs");
    const std::optional<AdapterKind> kind = kind_with_driver(adapter.driver);
    const Strings directories = library ? library->binary->paths_ending_in("/libibverbs.d") : Strings();
    // A provider that a module links registers itself.
    if (!library || !kind || directories.empty() || subject.process.library(kind->provider)) {
        return std::nullopt;
    }
    const std::string &provider = kind->provider;
    const std::string remedy = "install ibverbs-providers (apt), libibverbs (dnf) or rdma-core (conda)";
    const Strings names = named_providers(subject, directories.front());
    const std::string *named = find_first(names, [&](const std::string &name) {
        return name == provider || base_name(name) == "lib" + provider;
    });
    if (named == nullptr) {
        return Obstacle{Step::device,
                        fmt::format("{} needs the provider {}, which no file in {} names", adapter.name,
                                    provider, directories.front()),
                        remedy};
    }
    for (const std::string &pattern : library->binary->strings_with("%s-rdmav")) {
        Process apart = subject.process;
        if (apart.open(replace_all(pattern, "%s", *named), "provider", Process::Visibility::local)
                .succeeded()) {
            return std::nullopt;
        }
    }
    return Obstacle{Step::device,
                    fmt::format("{} needs the provider {}, of which {} finds none that loads", adapter.name,
                                provider, library->path),
                    remedy};
}

/// UCX drops a RoCE port that has no address on an interface of this network namespace.
std::optional<Obstacle> address_obstacle(const Situation &situation, const Port &port)
{
    const std::string index = situation.value_of("UCX_IB_GID_INDEX");
    const bool is_chosen = matches("[0-9]*", index);
    const auto &interfaces = situation.node.interfaces.value;
    std::string elsewhere;
    for (const auto &address : *port.addresses) {
        if (is_chosen && address.first != index) {
            continue;
        }
        const auto is_it = [&](const Interface &interface) { return interface.name == address.second; };
        if (!interfaces || address.second.empty() || any_of(*interfaces, is_it)) {
            return std::nullopt;
        }
        elsewhere = address.second;
    }
    if (!elsewhere.empty()) {
        return Obstacle{Step::device,
                        fmt::format("the GID of {} is on {}, which is in another network namespace",
                                    port.name, elsewhere),
                        "use the host's network, or give the container an interface of that adapter"};
    }
    if (is_chosen && !port.addresses->empty()) {
        return Obstacle{Step::selected,
                        fmt::format("UCX_IB_GID_INDEX={} names an empty GID of {}", index, port.name),
                        "unset it, so that UCX chooses"};
    }
    return Obstacle{Step::device, "the GID table of " + port.name + " is empty",
                    "give its network interface an address, in this network namespace"};
}

Obstacle state_obstacle(const Port &port)
{
    const std::string reason = fmt::format("the port {} is {}", port.name, port.state);
    if (port.is_ethernet) {
        return {Step::device, reason,
                port.interface.empty()
                    ? "bring its network interface up, and check the cable"
                    : fmt::format("run 'ip link set {} up', and check the cable", port.interface)};
    }
    return {Step::device, reason,
            port.state == "DOWN" ? "check the cable and the switch"
                                 : "start a subnet manager on the fabric, such as opensm"};
}

/// How far one adapter gets, of the needs in their order.
struct Progress {
    int needs_met = 0;
    std::optional<Obstacle> obstacle;
    Strings ports = {};
};

Progress examine_adapter(const Situation &situation, const Adapter &adapter)
{
    if (adapter.file.path.empty()) {
        return {0, Obstacle{Step::device, "the kernel does not offer " + adapter.name + " to programs",
                            "modprobe ib_uverbs"}};
    }
    if (!adapter.file.status) {
        return {1, Obstacle{Step::device,
                            fmt::format("{} is here, but {} is not", adapter.name, adapter.file.path),
                            "in a container, pass --device /dev/infiniband; on the host, load the adapter's "
                            "driver anew"}};
    }
    if (auto obstacle = provider_obstacle(situation.subject, adapter)) {
        return {2, obstacle};
    }
    Strings active;
    for (const Port &port : adapter.ports) {
        if (!obstacle_of(situation, port)) {
            active.push_back(port.name);
        }
    }
    if (active.empty()) {
        return {3, obstacle_of(situation, adapter.ports.empty() ? Port{adapter.name, "DOWN", ""}
                                                                : adapter.ports.front())};
    }
    const std::optional<Obstacle> denial = denial_of(situation.node, adapter.file);
    if (denial && denial->is_certain) {
        return {4, denial};
    }
    return {5, denial ? denial : lock_limit_below(least_lockable_bytes, situation.node), active};
}

/// For a node where the kernel shows no adapter that fits.
Reach reach_without_adapter(const Node &node, const std::string &transport, const std::string &driver)
{
    const PciDevice *device = find_pci_device(node, general_entry().pci_devices);
    const bool has_others = !node.adapters.value.value_or(std::vector<Adapter>()).empty();
    if (has_others) {
        return {Obstacle{Step::device, "no adapter here is of a kind that carries it", "use another node"}};
    }
    if (device == nullptr || !can_carry(device->driver, transport, driver)) {
        return {Obstacle{Step::device, "no RDMA adapter is here", "use another node, or Soft-RoCE"}};
    }
    const std::optional<AdapterKind> kind = kind_with_driver(device->driver);
    return {Obstacle{Step::device, "an adapter is here, but no RDMA driver is loaded for it",
                     kind ? "modprobe " + kind->kernel_module
                          : "load the driver for the PCI device " + device->identity},
            true};
}

} // namespace

std::optional<Obstacle> obstacle_of(const Situation &situation, const Port &port)
{
    if (port.state != "ACTIVE") {
        return state_obstacle(port);
    }
    return port.addresses ? address_obstacle(situation, port) : std::nullopt;
}

std::optional<Obstacle> lock_limit_below(uint64_t bytes, const Node &node)
{
    const Rights rights = node.rights.value.value_or(Rights());
    if (rights.lockable_bytes.value_or(bytes) >= bytes || rights.has_on_host(CAP_IPC_LOCK)) {
        return std::nullopt;
    }
    const bool may_raise =
        rights.most_lockable_bytes.value_or(advised_lockable_bytes) >= advised_lockable_bytes;
    return Obstacle{Step::permitted, "locked memory is " + size_in_words(rights.lockable_bytes.value_or(0)),
                    may_raise
                        ? "run 'ulimit -l hard' first"
                        : "add '* - memlock unlimited' to /etc/security/limits.conf; for a daemon's jobs, "
                          "LimitMEMLOCK=infinity; for a container, --ulimit memlock=-1"};
}

Reach reach_adapters(const Situation &situation, const std::string &transport, const std::string &driver)
{
    const Node &node = situation.node;
    if (!node.adapters.value) {
        return {unknown_at(Step::device, node.adapters.evidence)};
    }
    std::optional<Progress> best;
    Strings ports;
    for (const Adapter &adapter : *node.adapters.value) {
        if (adapter.is_iwarp || !can_carry(adapter.driver, transport, driver)) {
            continue;
        }
        const Progress progress = examine_adapter(situation, adapter);
        append(ports, progress.ports);
        if (!best || progress.needs_met > best->needs_met) {
            best = progress;
        }
    }
    return best ? Reach{best->obstacle, true, ports} : reach_without_adapter(node, transport, driver);
}

} // namespace ucxkit::audit
