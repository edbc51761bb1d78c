#pragma once

#include "tune/decision.h"
#include "tune/meter.h"

namespace ucxkit::tune {

/// What the user has asked for.
struct Aim {
    /// Whether settings may govern the network and GPU memory too.
    bool single_node = false;
    /// The variables to try besides the usual ones.
    Strings named;
    /// Whether the file is the one that every UCX of this user reads, whatever its version.
    bool is_for_every_ucx = false;
    /// The thresholds that an earlier run wrote. UCX_CMA_BW is measured without them, and replaces them.
    Strings old_thresholds = {};
};

struct Proposal {
    std::string name;
    std::string value;
    /// These two are sentences.
    std::string evidence;
    std::string cost;
    /// Why it is not written; or "".
    std::string withheld_because;
    /// Whether an edit in the file is that reason, and not the lack of --single-node.
    bool yields_to_edit = false;
};

struct Outcome {
    Answer answer = Answer::right;
    /// The answer in words, with a remedy if there is none.
    std::string summary;
    std::vector<Proposal> proposals;
    /// What was tried and dropped, and why, in sentences.
    Strings dropped;
    /// With the present settings, and in the same rounds with all the proposals. Either may be empty.
    Samples before;
    Samples after;
    /// Whether the proposals were measured without Aim::old_thresholds.
    bool replaces_thresholds = false;
};

/// Tries each knob in turn, on top of those that have won. Throws if the present settings fail.
Outcome search(Meter &meter, const Aim &aim);

} // namespace ucxkit::tune
