#pragma once

#include "doctor/cluster/fabric.h"

#include <map>
#include <optional>
#include <string_view>

namespace ucxkit::audit {

/// What a report of doctor says, apart from who made it.
struct NodeState {
    /// The errors and the warnings.
    Findings findings;
    /// In words, as "usable on mlx5_0:1", by the transport's name.
    std::map<std::string, std::string> transports;
    /// The UCX and the settings, by their names.
    std::map<std::string, std::string> traits;
    /// By names such as "the rate of mlx5_0:1".
    std::map<std::string, std::string> ports;

    /// Equal for equal states.
    std::string signature() const;
};

struct Sender {
    /// For the host or the rank that the report lacks, its origin in the input stands.
    Reporter reporter;
    std::string rank;
    /// That of the body as it was sent. It tells what a report said whose pieces are mixed with others.
    std::string digest;
    /// The rest of the report, which is the same text for nodes that agree.
    std::string_view body;
};

std::string digest_of(std::string_view body);

/// Each returns nothing unless it is given what doctor --json writes.
std::optional<Sender> read_sender(std::string_view report, const std::string &origin);
/// For the start of a report whose other pieces are elsewhere. It has no body and no links.
std::optional<Sender> read_start_of_sender(std::string_view start, const std::string &origin);
/// For a whole report whose spacing or order of keys a tool has changed.
std::optional<Sender> read_reformatted_sender(std::string_view report, const std::string &origin);
std::optional<NodeState> read_state(std::string_view body);

} // namespace ucxkit::audit
