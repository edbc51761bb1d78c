#pragma once

#include "doctor/delivery.h"
#include "doctor/host/survey.h"
#include "facts/vocabulary.h"

/// The steps device and permitted: what each transport needs of the node.
namespace ucxkit::audit {

/// All that the steps after loads look at.
struct Situation {
    const Node &node;
    const Subject &subject;
    const Delivery &delivery;
    const Settings &settings;
    const Vocabulary &vocabulary;
    /// The 22 of UCX 1.22.
    int minor;

    /// The setting, or else UCX's default; "" if this UCX has no such variable.
    std::string value_of(const std::string &name) const
    {
        const Variable *variable = vocabulary.find(name);
        return variable == nullptr              ? ""
               : settings.find(name) != nullptr ? settings.find(name)->value
                                                : variable->default_value;
    }
};

/// Takes each transport through both steps, and notes its devices and whether its hardware is here.
void examine_needs(const Situation &situation, Transports &transports);

/// What one need comes to.
struct Reach {
    std::optional<Obstacle> obstacle;
    bool has_hardware = false;
    Strings devices = {};
};

/// The adapters that could carry the transport, with `driver` if that is not empty.
Reach reach_adapters(const Situation &situation, const std::string &transport, const std::string &driver);
/// The files in the entry's device_files.
Reach reach_device_files(const Node &node, const known::NodeEntry &entry);
Reach reach_peer_memory(const Situation &situation, const std::string &stem);
Reach reach_posix_memory(const Situation &situation);
Reach reach_sysv_memory(const Node &node);

/// The first that has one of the patterns, or null.
const PciDevice *find_pci_device(const Node &node, const Strings &patterns);
/// Why the process may not use a file that is there.
std::optional<Obstacle> denial_of(const Node &node, const DeviceFile &file);
/// As in "64 KiB".
std::string size_in_words(uint64_t bytes);

/// The least that `ulimit -l` should be, by UCX's manual.
constexpr uint64_t advised_lockable_bytes = 128U << 20U;
/// The obstacle if less than `bytes` may be locked.
std::optional<Obstacle> lock_limit_below(uint64_t bytes, const Node &node);

} // namespace ucxkit::audit
