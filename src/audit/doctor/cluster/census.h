#pragma once

#include "doctor/cluster/node_state.h"
#include "doctor/cluster/unlabeller.h"

#include <istream>
#include <set>
#include <unordered_map>

namespace ucxkit::audit {

using HostNames = std::set<std::string>;

/// As Slurm and ClusterShell write them: "gpu7,n[01-63,70]".
std::string host_list(const HostNames &names);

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

    /// `name` is for messages. Throws InputError if the input is beyond the limits.
    void read(std::istream &input, const std::string &name);
    /// Ends the census. The largest group comes first, and those that sent no whole report last.
    /// Throws InputError if there was none.
    std::vector<NodeGroup> conclude();
    /// Known after that.
    const std::optional<PairSummary> &pairs() const { return fabric_.pairs; }

private:
    struct Member {
        std::string host;
        std::string rank;
        std::string digest;
    };

    void keep(size_t bytes);
    void receive(const std::string &label, std::string_view text);
    bool learn_state(std::string_view body, const std::string &digest);
    void note_garbled(const std::optional<Sender> &sender);
    void receive_mixed(std::string_view text, const std::string &origin);
    void sort_out_mixed();
    std::vector<HostNames> members_by_state() const;
    void leave_out_faulty(HostNames &names) const;
    std::vector<NodeGroup> groups_by_fabric() const;

    Unlabeller unlabeller_;
    /// Roughly, what all that follows takes.
    size_t kept_bytes_ = 0;
    /// The file and the line, for text with no label.
    std::string file_;
    size_t line_ = 0;
    std::string line_space_;
    std::vector<NodeState> states_;
    /// Places in states_.
    std::unordered_map<std::string, size_t> by_signature_;
    std::unordered_map<std::string, size_t> by_digest_;
    std::vector<Member> members_;
    /// One for each member that came whole. Those are the first members.
    std::vector<Reporter> reporters_;
    FabricVerdict fabric_;
    /// The reports that start in lines which mix several, and where each of those lines stands.
    std::vector<Member> mixed_;
    Strings mixed_lines_;
    bool has_mixed_peers_ = false;
    /// Those that lived to send a report, which came mixed or cut off.
    std::set<int> garbled_ranks_;
    /// Who has each fault other than a report's own, by its message and its remedy.
    std::map<std::pair<std::string, std::string>, HostNames> strays_;
};

} // namespace ucxkit::audit
