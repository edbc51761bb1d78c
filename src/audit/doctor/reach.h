#pragma once

#include "common/sizes.h"
#include "doctor/stages.h"

/// The steps device and permitted: what each transport needs of the node.
namespace ucxkit::audit {

/// What one need comes to.
struct Reach {
    std::optional<Obstacle> obstacle;
    bool has_hardware = false;
    Strings devices = {};
};

/// The adapters that could carry the transport, with `driver` if that is not empty.
Reach reach_adapters(const Situation &situation, const std::string &transport, const std::string &driver);
std::optional<Obstacle> obstacle_of(const Situation &situation, const Port &port);
Reach reach_peer_memory(const Situation &situation, const std::string &stem);
/// For posix or sysv.
Reach reach_shared_memory(const Situation &situation, const std::string &transport);

/// The first that has one of the patterns, or null.
const PciDevice *find_pci_device(const Node &node, const Strings &patterns);
/// Why the process may not use a file that is there.
std::optional<Obstacle> denial_of(const Node &node, const DeviceFile &file);

inline bool sends_over_adapter(const Transport &transport)
{
    return !transport.obstacle && transport.is_for_adapter();
}

/// The least that `ulimit -l` should be, by UCX's manual.
constexpr uint64_t advised_lockable_bytes = 128U << 20U;
/// The obstacle if less than `bytes` may be locked.
std::optional<Obstacle> lock_limit_below(uint64_t bytes, const Node &node);

} // namespace ucxkit::audit
