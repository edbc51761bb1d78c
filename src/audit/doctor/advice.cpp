#include "doctor/verdict.h"

#include <fmt/format.h>

namespace ucxkit::audit {
namespace {

bool is_usable(const Transport &transport)
{
    return !transport.obstacle;
}

bool uses_adapter(const Transport &transport)
{
    return is_usable(transport) && transport.carries_data() && transport.entry != nullptr &&
           transport.entry->node.node_needs == "adapter";
}

void advise_on_adapters(const Situation &situation, const Transports &transports, Findings &findings)
{
    const Node &node = situation.node;
    if (std::none_of(transports.begin(), transports.end(), uses_adapter)) {
        return;
    }
    if (const auto limit = lock_limit_below(advised_lockable_bytes, node)) {
        findings.push_back({"node", Severity::warning,
                            limit->reason + ", and UCX asks for " + size_in_words(advised_lockable_bytes),
                            limit->remedy});
    }
    const std::vector<Adapter> adapters = node.adapters.value.value_or(std::vector<Adapter>());
    const std::string check = "UCX_UD_VERBS_ETH_DGID_CHECK";
    const bool is_soft = std::any_of(adapters.begin(), adapters.end(), [](const Adapter &adapter) {
        return adapter.driver == software_driver;
    });
    if (is_soft && situation.minor < 19 && matches("[yY1]*", situation.value_of(check))) {
        findings.push_back({"node", Severity::warning,
                            "this UCX drops the packets of Soft-RoCE, so connections over it time out",
                            "set " + check + "=n"});
    }
    for (const known::ModuleEntry &entry : known::module_entries) {
        const Strings &signs = entry.node.peer_drivers;
        const Strings present = node.drivers.value.value_or(Drivers()).present;
        const bool is_used =
            std::any_of(transports.begin(), transports.end(), [&](const Transport &transport) {
                return transport.entry == &entry && is_usable(transport);
            });
        if (is_used && !signs.empty() &&
            std::find_first_of(signs.begin(), signs.end(), present.begin(), present.end()) == signs.end()) {
            findings.push_back({"node", Severity::note,
                                "no peer memory driver is loaded, so the adapter reaches " + entry.name +
                                    " memory only if dmabuf works",
                                "modprobe " + base_name(signs.front())});
        }
    }
}

void advise_on_neighbours(const Node &node, const Transports &transports, Findings &findings)
{
    constexpr uint64_t small_directory_bytes = 1U << 30U;
    const Rights rights = node.rights.value.value_or(Rights());
    for (const Transport &transport : transports) {
        const bool reads_peers =
            transport.entry != nullptr && transport.entry->node.node_needs == "peer-memory";
        if (reads_peers && !transport.is_blocked() &&
            (rights.is_in_user_namespace || has(rights.own_namespaces, "pid"))) {
            findings.push_back(
                {"node", Severity::note,
                 fmt::format("the process is in a {} namespace, and {} is not permitted to a peer in another",
                             rights.is_in_user_namespace ? "user" : "pid", transport.name),
                 fmt::format(
                     "start a node's ranks in one container (Apptainer: --sharens), or set UCX_TLS=^{}",
                     transport.name)});
        }
        const uint64_t size =
            node.memory.value && node.memory.value->directory ? node.memory.value->directory->total_bytes : 0;
        if (transport.name == "posix" && is_usable(transport) && size != 0 && size < small_directory_bytes) {
            findings.push_back(
                {"node", Severity::note,
                 "/dev/shm holds " + size_in_words(size) + ", and each process takes 8 MiB or more",
                 "UCX advises --shm-size 8g for a container"});
        }
    }
    if (has(rights.own_namespaces, "ipc")) {
        findings.push_back({"node", Severity::note,
                            "the process is in an IPC namespace, and shares no memory with a peer in another",
                            "start the containers with --ipc host"});
    }
}

} // namespace

Findings advise(const Situation &situation, const Transports &transports)
{
    Findings findings;
    for (const std::string &failure : situation.node.failures) {
        const std::string remedy = contains(failure, "is larger than the limit")
                                       ? "shorten that file, or move it away"
                                       : "see dmesg for a driver or a file server that is stuck";
        findings.push_back({"node", Severity::warning, failure, "what depends on it is unknown; " + remedy});
    }
    advise_on_adapters(situation, transports, findings);
    advise_on_neighbours(situation.node, transports, findings);
    return findings;
}

} // namespace ucxkit::audit
