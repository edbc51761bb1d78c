#pragma once

#include "probe/questions.h"
#include "tune/judge.h"
#include "tune/knobs.h"
#include "tune/meter.h"

namespace ucxkit::tune {

using probe::Library;

/// What the user has asked for.
struct Aim {
    /// Whether settings may govern the network and GPU memory too.
    bool single_node = false;
    /// Those at which nothing may lose.
    Distances distances = all_distances;
};

struct Proposal {
    std::string name;
    std::string value;
    /// Where it gains most, in a sentence.
    std::string evidence;
    std::string cost;
    /// Why it is not written; or "".
    std::string withheld_because;
    /// Whether an edit in the file is that reason, and not the lack of --single-node.
    bool yields_to_edit = false;
};

struct Outcome {
    enum class Answer { proposed, right_as_is, needs_distance, too_noisy, too_busy };

    Answer answer = Answer::right_as_is;
    std::vector<Proposal> proposals;
    /// What was tried and dropped, and why, in sentences.
    std::vector<std::string> dropped;
    /// With the present settings, and in the same rounds with all the proposals. Either may be empty.
    Samples before;
    Samples after;
};

/// Tries each knob in turn, on top of those that have won.
/// Throws if UCX fails with its present settings, or if the distance that is aimed at cannot be had.
Outcome search(Meter &meter, const Library &library, const Aim &aim);

} // namespace ucxkit::tune
