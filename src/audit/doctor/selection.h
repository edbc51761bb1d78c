#pragma once

#include "doctor/needs.h"

/// The step selected: what the settings leave of the transports that could work.
namespace audit {

/// Stops the transports that the settings leave out, and returns what is wrong with the names in them.
Findings apply_selection(const Situation &situation, Transports &transports);

/// What is wrong with the variables and their values. One that keeps UCX from starting stops every transport.
Findings check_settings(const Situation &situation, Transports &transports);

/// The transports that a word of UCX_TLS stands for, without those that only set up connections.
Strings transports_named(const std::string &word, const Vocabulary &vocabulary, const Transports &transports);

/// As in "UCX_TLS=rc (the environment)".
std::string describe(const Setting &setting);

} // namespace audit
