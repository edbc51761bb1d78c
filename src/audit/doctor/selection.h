#pragma once

#include "doctor/needs.h"

/// The step selected: what the settings leave of the transports that could work.
namespace ucxkit::audit {

/// Stops the transports that the settings leave out, and returns what is wrong with the names in them.
Findings apply_selection(const Situation &situation, Transports &transports);

/// The part of that which UCX_NET_DEVICES governs.
Findings apply_device_choice(const Situation &situation, Transports &transports);

/// What is wrong with the variables and their values. One that keeps UCX from starting stops every transport.
Findings check_settings(const Situation &situation, Transports &transports);

/// The entries of ucx-tune that can harm another program, whether or not this UCX on this CPU takes them.
Findings check_tuned_entries(const Texts &confs);

/// The transports that a word of UCX_TLS stands for, without those that only set up connections.
Strings transports_named(const std::string &word, const Vocabulary &vocabulary, const Transports &transports);

/// A list of what to take, or after ^ of what to leave out.
struct Choice {
    /// Null if the variable is not set, or says "all".
    const Setting *setting = nullptr;
    bool excludes = false;
    Strings words;
};

Choice choice_in(const Situation &situation, const std::string &name);
Obstacle left_out_by(const Setting &setting, const std::string &remedy);

/// As in "UCX_TLS=rc (the environment)".
std::string describe(const Setting &setting);

} // namespace ucxkit::audit
