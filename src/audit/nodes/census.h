#pragma once

#include "nodes/lines.h"
#include "nodes/state.h"

#include <istream>
#include <unordered_map>

namespace audit {

/// Nodes that agree.
struct NodeGroup {
    /// As a host list.
    std::string nodes;
    size_t count = 0;
    /// Its own faults, and how it differs from the largest group.
    Findings findings;
};

/// Collects the reports of many nodes. It keeps each different one once.
class Census {
public:
    Census();

    /// `name` is for messages.
    void read(std::istream &input, const std::string &name);
    /// The largest comes first. Then follow those that sent something else than a report.
    /// Throws InputError if there was no report at all.
    std::vector<NodeGroup> groups() const;

private:
    struct Member {
        std::string host;
        std::string rank;
        size_t state;
    };

    void receive(const std::string &label, std::string_view text);
    std::optional<size_t> state_for(std::string_view body);
    std::vector<Strings> members_by_state() const;

    Unlabeller unlabeller_;
    /// FILE:LINE, for a line with no label.
    std::string place_;
    std::vector<NodeState> states_;
    /// Places in states_.
    std::unordered_map<std::string, size_t> by_signature_;
    std::unordered_map<std::string, size_t> by_body_;
    std::vector<Member> members_;
    /// Who sent each text that is no report. A report that is cut off counts as "".
    std::map<std::string, Strings> strays_;
};

} // namespace audit
