#pragma once

#include "doctor/stages.h"

/// The step selected: what the settings leave of the transports that could work.
namespace ucxkit::audit {

/// After a name in UCX_TLS, it takes that transport only to set up connections.
constexpr const char *auxiliary_mark = ":aux";

/// The aliases and the transports.
Strings words_for_transports(const Vocabulary &vocabulary, const Transports &transports);

/// The transports that a word of UCX_TLS stands for, without those that only set up connections.
Strings transports_named(const std::string &word, const Vocabulary &vocabulary, const Transports &transports);

/// A list of what to take, or after ^ of what to leave out.
struct Choice {
    /// Null if the variable is not set, or says "all".
    const Setting *setting = nullptr;
    bool excludes = false;
    Strings words;
    /// UCX takes ranges here, which `words` has expanded, and an adapter's name for all its ports.
    bool is_lenient = false;

    /// Whether the word stands for one of the devices.
    bool is_among(const std::string &word, const Strings &devices) const;
    bool names(const std::string &device) const;
};

Choice choice_in(const Situation &situation, const std::string &name);

/// As in "UCX_TLS=rc (the environment)".
std::string describe(const Setting &setting);

} // namespace ucxkit::audit
