#pragma once

#include "doctor/peers/links.h"
#include "facts/facts.h"
#include "finding.h"
#include "loader/settings.h"
#include "probe/trial.h"

namespace ucxkit::audit {

/// What a transport must get through, in order.
enum class Step { built, shipped, loads, device, permitted, selected };

inline const char *name_of(Step step)
{
    constexpr std::array names = {"built", "shipped", "loads", "device", "permitted", "selected"};
    return names.at(static_cast<size_t>(step));
}

/// For people. JSON has the step's name.
inline const char *failure_at(Step step)
{
    constexpr std::array failures = {"not built", "not installed", "does not load",
                                     "no device", "not permitted", "not selected"};
    return failures.at(static_cast<size_t>(step));
}

struct Obstacle {
    /// Nothing if only a run showed it.
    std::optional<Step> step;
    std::string reason;
    std::string remedy;
    /// False if it cannot be known whether the step is passed.
    bool is_certain = true;

    /// Whether the reason says more than that the step failed.
    bool has_details() const { return !step || reason != failure_at(*step); }
    bool operator==(const Obstacle &other) const
    {
        return step == other.step && reason == other.reason && remedy == other.remedy;
    }
};

inline Obstacle unknown_at(Step step, const std::string &reason)
{
    return {step, reason, "", false};
}

struct Transport {
    std::string name;
    /// Null for one that is built into libuct, and for one in a module that the kit does not know.
    const known::ModuleEntry *entry = nullptr;
    /// That of its module's file, or "uct".
    std::string stem;
    /// Nothing if it is usable.
    std::optional<Obstacle> obstacle = {};
    /// The ports or interfaces that the node lets it use, and those of them that the settings take.
    Strings reached_devices = {};
    Strings devices = {};
    /// Whether the node has what it is for, so that losing it costs something.
    bool has_hardware = false;
    /// UCX_TLS does not take it for data, whatever else may stop it first.
    bool is_left_out = false;
    /// A finding tells of its obstacle.
    bool is_reported = false;

    /// Only the first obstacle counts, but one that is certain beats one that is not.
    void stop(const std::optional<Obstacle> &found)
    {
        if (found && (!obstacle || (found->is_certain && !obstacle->is_certain))) {
            obstacle = found;
        }
    }
    /// False for one that only makes connections, which UCX_TLS does not govern.
    bool carries_data() const { return entry == nullptr || !entry->only_connects; }
    /// By the key node_needs of its module's entry.
    bool needs(std::string_view what) const { return entry != nullptr && entry->node_needs == what; }
    bool is_for_adapter() const { return carries_data() && needs("adapter"); }
    bool is_for_network() const { return is_for_adapter() || name == "tcp"; }
    /// cuda_copy is for cuda.
    bool is_for_memory(const std::string &memory) const { return starts_with(name, memory + "_"); }
    /// An adapter or an accelerator, as against a helper of either or a way between processes.
    bool is_for_hardware() const { return entry != nullptr && !entry->pci_devices.empty(); }
    bool is_blocked() const { return obstacle && obstacle->is_certain; }
    bool is_stopped_before_selection() const { return is_blocked() && obstacle->step != Step::selected; }
};

using Transports = std::vector<Transport>;

inline Strings names_of(const Transports &transports)
{
    Strings names;
    for (const Transport &transport : transports) {
        names.push_back(transport.name);
    }
    return names;
}

/// As in "a peer on this node, with peer error handling".
std::string describe(const probe::Journey &journey);

/// As sysfs has them; each is empty where it does not tell.
struct PortSpeed {
    std::string name;
    std::string rate;
    std::string mtu;
};

struct OpenMpiChoice {
    /// Nothing if a transport that would decide it is unknown.
    std::optional<bool> chooses_ucx;
    std::string reason;
    /// For mpirun, to make it choose UCX.
    std::string flags;
};

/// It holds no pointer into the files that it was read from.
struct Diagnosis {
    std::optional<std::string> host;
    /// The number that a launcher gave the process.
    std::optional<int> rank;
    std::string version;
    std::string arch;
    std::string libdir;
    Transports transports;
    std::vector<Setting> settings;
    std::optional<bool> multi_thread;
    /// Whether this CPU, and this glibc, can run the build; the evidence says why.
    Fact<bool> cpu_suffices;
    Fact<bool> glibc_suffices;
    OpenMpiChoice open_mpi;
    /// Why UCX was not started; "" if it was.
    std::string why_not_run;
    /// Known only if it was.
    std::optional<std::vector<probe::Journey>> paths;
    /// The ports and interfaces that UCX uses.
    std::vector<PortSpeed> ports;
    Links links;
    Findings findings;
    /// Whether a transport that --need asks for is unknown.
    bool is_undecided = false;
};

} // namespace ucxkit::audit
