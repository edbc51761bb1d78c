#pragma once

#include "doctor/stages.h"

/// The step selected: what the settings leave of the transports that could work.
namespace ucxkit::audit {

/// The aliases and the transports.
Strings words_for_transports(const Vocabulary &vocabulary, const Transports &transports);

/// The transports that a word of UCX_TLS stands for, without those that only set up connections.
Strings transports_named(const std::string &word, const Vocabulary &vocabulary, const Transports &transports);

/// The one of them to tell of: it came furthest, and its hardware is here if any's is.
const Transport &furthest_of(const Strings &names, const Transports &transports);

/// A list of what to take, or after ^ of what to leave out.
struct Choice {
    /// Null if the variable is not set, or says "all".
    const Setting *setting = nullptr;
    bool excludes = false;
    /// With ranges expanded.
    Strings words;
    /// UCX takes an adapter's name for all its ports.
    bool takes_adapters = false;

    /// Whether the word stands for one of the devices.
    bool is_among(const std::string &word, const Strings &devices) const;
    bool names(const std::string &device) const;
};

Choice choice_in(const Situation &situation, const std::string &name);

/// As in "UCX_TLS=rc (the environment)".
std::string describe(const Setting &setting);

} // namespace ucxkit::audit
