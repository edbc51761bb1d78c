#pragma once

#include "doctor/host/node.h"
#include "facts/vocabulary.h"

/// The stages of diagnose(), in their order, and what they hand on.
namespace ucxkit::audit {

/// What the files of one UCX bring to a process.
struct Delivery {
    /// Each that the kit or this UCX knows, taken through the steps built, shipped and loads.
    Transports transports;
    /// The libraries and the modules' files, whether they load or not.
    Libraries libraries;
    /// Empty if it is not known.
    std::string version;
    /// The stems of the modules that would load, but for UCX_MODULES.
    Strings unselected;
};

/// All that the steps after loads, and the findings, look at.
struct Situation {
    const Node &node;
    const Subject &subject;
    const Delivery &delivery;
    const Settings &settings;
    const Vocabulary &vocabulary;
    /// The 22 of UCX 1.22.
    int minor;
    /// What UCX did. Nothing if it was not started.
    std::optional<probe::Trial> trial = {};

    /// False if this UCX's tables of variables cannot be read.
    bool knows_variables() const { return vocabulary.find("UCX_TLS") != nullptr; }

    /// The setting, or else UCX's default; "" if this UCX has no such variable.
    std::string value_of(const std::string &name) const
    {
        const Variable *variable = vocabulary.find(name);
        return variable == nullptr              ? ""
               : settings.find(name) != nullptr ? settings.find(name)->value
                                                : variable->default_value;
    }
    /// False if this UCX has no such variable.
    bool is_off(const std::string &name) const
    {
        return has(words("n no 0 off none"), lower(value_of(name)));
    }
};

/// For each word of --need, the transports of which one must be usable.
using Needs = std::map<std::string, Strings>;

/// Whether --need leaves the job's use of this transport open, or asks for it.
inline bool may_be_needed(const Transport &transport, const Needs &needs)
{
    return needs.empty() || any_of(needs, [&](const auto &need) { return has(need.second, transport.name); });
}

/// The files of settings of the Open MPI that the environment leads to. Later ones win.
Strings open_mpi_conf_paths(const FileSystem &files, const Environment &environment);

/// Loads the modules into the subject's process, whatever UCX_MODULES says.
Delivery examine_delivery(Subject &subject, const Settings &settings);
/// The cause and the remedy of a load that fails. `entry` may be null.
Obstacle obstacle_of(const std::vector<Fault> &faults, const known::ModuleEntry *entry);

/// Notes what the build is, and whether this CPU and this glibc can run it at all.
void examine_platform(const Situation &situation, Diagnosis &diagnosis);

/// Throws InputError for a word that is no transport, alias or module.
Needs resolve_needs(const Strings &words, const Vocabulary &vocabulary, const Transports &transports);

/// Takes each transport through the steps device and permitted, and notes its devices and its hardware.
void examine_reach(const Situation &situation, Transports &transports);

/// Stops the transports that the settings leave out.
void apply_selection(const Situation &situation, Transports &transports);

/// Why UCX is not to be started; "" if it is. Throws InputError if it must be, and cannot.
std::string why_not_to_run(const Situation &situation, const Host &host);
/// Starts UCX, and sends messages on each route and from each kind of memory.
probe::Trial try_ucx(const Situation &situation, const Host &host);

/// For --peers. Throws InputError if there is no launch, or the directory cannot be used.
void meet_peers(const Situation &situation, const Host &host, Diagnosis &diagnosis);

/// Where the trial and the files disagree on a transport, UCX is right.
void accept_trial(const Situation &situation, const Host &host, Diagnosis &diagnosis);

/// For a fault of the trial for which the files show no cause.
std::string remedy_for_unexplained(const Settings &settings);

/// UCX offers cuda_ipc without cuda_copy, but only that recognises a GPU's memory.
void require_copy_beside_ipc(Transports &transports);

/// Adds a finding for each obstacle that costs something, or that stops what is needed.
void judge_transports(const Needs &needs, Diagnosis &diagnosis);

/// Adds a finding for each path that fails, or that is far slower than the hardware allows.
void judge_paths(const Situation &situation, const Needs &needs, Diagnosis &diagnosis);

/// Whether Open MPI would send its messages through a UCX with these transports.
OpenMpiChoice predict_open_mpi(const Situation &situation, const Transports &transports);

} // namespace ucxkit::audit
