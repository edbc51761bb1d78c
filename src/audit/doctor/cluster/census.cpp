#include "doctor/cluster/census.h"

#include "common/error.h"

#include <fmt/format.h>
#include <numeric>

namespace ucxkit::audit {
namespace {

using Table = std::map<std::string, std::string>;

constexpr size_t longest_quote = 200;
/// Those of one file. An indented report has a few hundred.
constexpr size_t most_lines = 10'000'000;
/// For each group. Each is held against all the group's findings.
constexpr size_t most_differences = 100;
/// The last piece of a report may hold only a part of report_end. A lone brace could end anything.
constexpr std::string_view shortest_end = report_end.substr(report_end.size() - 2);
constexpr const char *use_labels =
    "have the launcher label its lines, as srun --label and mpirun --tag-output do";
constexpr const char *give_whole = "give the output of doctor --json as it is, with the launcher's labels";
constexpr const char *ask_there = "run ucx-audit doctor there";

/// As std::getline, which would take all memory for a line with no end. `space` holds the line.
std::optional<std::string_view> next_line(std::istream &input, std::string &space)
{
    input.getline(space.data(), static_cast<std::streamsize>(space.size()));
    const auto count = static_cast<size_t>(input.gcount());
    if (count == 0 || input.bad()) {
        return std::nullopt;
    }
    if (input.fail()) {
        refuse_input("a line of more than 16 MiB");
    }
    return std::string_view(space).substr(0, input.eof() ? count : count - 1);
}

/// The names whose entries differ, by the pair of the entries.
std::map<std::pair<std::string, std::string>, Strings> differences(const Table &own, const Table &usual,
                                                                   const std::string &absent)
{
    Table all = own;
    all.insert(usual.begin(), usual.end());
    std::map<std::pair<std::string, std::string>, Strings> found;
    for (const auto &each : all) {
        const std::pair entries(value_or(own, each.first, absent), value_or(usual, each.first, absent));
        if (entries.first != entries.second) {
            found[entries].push_back(each.first);
        }
    }
    return found;
}

/// The commonest value of each, among the nodes that have that port.
Table usual_ports(const std::vector<NodeState> &states, const std::vector<HostNames> &names)
{
    std::map<std::string, std::map<std::string, size_t>> counts;
    for (size_t state = 0; state < states.size(); state++) {
        for (const auto &[name, value] : states[state].ports) {
            counts[name][value] += names[state].size();
        }
    }
    Table usual;
    for (const auto &[name, values] : counts) {
        usual[name] = std::max_element(values.begin(), values.end(), [](const auto &a, const auto &b) {
                          return a.second < b.second;
                      })->first;
    }
    return usual;
}

Findings findings_of(const NodeState &own, const NodeState &usual)
{
    Findings findings = own.findings;
    const auto is_told = [&](const std::string &text) {
        return any_of(findings, [&](const Finding &finding) { return contains(finding.message, text); });
    };
    const auto add = [&](const std::string &message) {
        findings.push_back(
            {"nodes", Severity::warning, message, "make it like the others, unless that is meant"});
    };
    Strings changed;
    Strings unlisted;
    for (const auto &[values, names] : differences(own.traits, usual.traits, "unset")) {
        for (const std::string &name : names) {
            if (changed.size() == most_differences) {
                unlisted.push_back(name);
                continue;
            }
            changed.push_back(name + "=");
            if (!is_told(changed.back())) {
                add(fmt::format("{} is {}, and on most nodes {}", name, values.first, values.second));
            }
        }
    }
    if (!unlisted.empty()) {
        add(abridge(unlisted) + " also differ from those of most nodes");
    }
    for (const auto &[name, value] : own.ports) {
        if (value != usual.ports.at(name)) {
            findings.push_back(
                {"nodes", Severity::warning,
                 fmt::format("{} is {}, and on most nodes {}", name, value, usual.ports.at(name)),
                 starts_with(name, "the rate") ? "check its cable and its port on the switch"
                                               : "set the same MTU on all nodes"});
        }
    }
    for (const auto &[verdicts, names] : differences(own.transports, usual.transports, "not known")) {
        // A transport that a setting leaves out is no news beside that setting.
        const std::string &verdict = verdicts.first;
        const bool follows_setting =
            any_of(changed, [&](const std::string &start) { return contains(verdict, start); });
        const bool is_explained = contains(verdict, ": ") && is_told(verdict.substr(verdict.find(": ") + 2));
        const bool both_lack_it =
            starts_with(verdict, "not usable") && starts_with(verdicts.second, "not usable");
        if (!follows_setting && !is_explained && !both_lack_it) {
            add(fmt::format("{} {} (on most nodes {})", join(names, " "), verdict, verdicts.second));
        }
    }
    return findings;
}

} // namespace

Census::Census()
    : unlabeller_([this](const std::string &label, std::string_view text) { receive(label, text); })
{
}

void Census::read(std::istream &input, const std::string &name)
{
    file_ = name;
    line_ = 0;
    line_space_.resize(longest_report + 1);
    while (const std::optional<std::string_view> line = next_line(input, line_space_)) {
        if (++line_ > most_lines) {
            refuse_input("more than 10 million lines");
        }
        std::string_view text = *line;
        text.remove_prefix(starts_with(text, "\xef\xbb\xbf") ? 3 : 0);
        text.remove_suffix(text.size() - (text.find_last_not_of('\r') + 1));
        unlabeller_.add(text);
    }
    if (input.bad()) {
        throw InputError(name, "cannot be read; give files that hold the output of doctor --json");
    }
    unlabeller_.finish();
}

void Census::keep(size_t bytes)
{
    kept_bytes_ += bytes + bytes_of_overhead;
    if (kept_bytes_ > most_kept_bytes) {
        refuse_input("more reports and other lines than fit in 256 MiB");
    }
}

/// Returns false if the body is not whole.
bool Census::learn_state(std::string_view body, const std::string &digest)
{
    if (by_digest_.count(digest) != 0) {
        return true;
    }
    std::optional<NodeState> state = read_state(body);
    if (!state) {
        return false;
    }
    const auto [place, is_new] = by_signature_.emplace(state->signature(), states_.size());
    if (is_new) {
        keep(body.size());
        states_.push_back(std::move(*state));
    }
    by_digest_.emplace(digest, place->second);
    return true;
}

void Census::receive(const std::string &label, std::string_view text)
{
    const bool is_rank = std::all_of(label.begin(), label.end(), is_digit);
    const std::string origin = label.empty() ? fmt::format("{} line {}", file_, line_)
                               : is_rank     ? "rank " + label
                                             : label;
    const bool is_report = starts_with(text, report_start);
    std::optional<Sender> sender = is_report ? read_sender(text, origin) : std::nullopt;
    if (!sender && starts_with(text, "{") && ends_with(text, "}")) {
        sender = read_reformatted_sender(text, origin);
    }
    keep(origin.size() + (sender ? text.size() - sender->body.size() : 0));
    const std::string digest = sender ? digest_of(sender->body) : "";
    if (sender && learn_state(sender->body, digest)) {
        members_.push_back({sender->reporter.host, sender->rank, digest});
        reporters_.push_back(std::move(sender->reporter));
    } else if (ends_with(text, label.empty() ? shortest_end : report_end)) {
        receive_mixed(text, origin);
    } else if (is_report) {
        note_garbled(sender);
        strays_[{"the report is cut off", ask_there}].insert(sender ? sender->reporter.host : origin);
    } else if (starts_with(text, "{") || starts_with(text, "[{")) {
        strays_[{"this JSON is not one whole report: it is filtered, cut off or mixed with others",
                 give_whole}]
            .insert(origin);
    } else {
        keep(text.size());
        strays_[{fmt::format("said '{}' in place of a report", text.substr(0, longest_quote)), ask_there}]
            .insert(origin);
    }
}

void Census::note_garbled(const std::optional<Sender> &sender)
{
    if (sender && sender->reporter.rank) {
        garbled_ranks_.insert(*sender->reporter.rank);
    }
}

/// A launcher that cuts long lines and labels nothing leaves the start of each report in one piece.
void Census::receive_mixed(std::string_view text, const std::string &origin)
{
    mixed_lines_.push_back(origin);
    has_mixed_peers_ |= contains(text, "\"launch\":{");
    for (size_t at = text.find(report_start); at != std::string_view::npos;
         at = text.find(report_start, at + 1)) {
        keep(origin.size());
        if (const std::optional<Sender> sender = read_start_of_sender(text.substr(at), origin)) {
            note_garbled(sender);
            mixed_.push_back({sender->reporter.host, sender->rank, sender->digest});
        }
    }
}

/// Each of the lines ends one report. If as many started, all their pieces came.
void Census::sort_out_mixed()
{
    const bool is_complete = mixed_.size() == mixed_lines_.size();
    for (const Member &member : mixed_) {
        if (has_mixed_peers_) {
            strays_[{"the report is mixed with others, so its peers cannot be read", use_labels}].insert(
                member.host);
        } else if (is_complete && by_digest_.count(member.digest) != 0) {
            members_.push_back(member);
        } else {
            const char *message = is_complete
                                      ? "the report is unlike each whole one, and is mixed with others"
                                      : "the report is mixed with others, and a part of some is lost";
            strays_[{message, use_labels}].insert(member.host);
        }
    }
    if (mixed_.empty() && !is_complete) {
        strays_[{"the start of the report is lost", ask_there}] = {mixed_lines_.begin(), mixed_lines_.end()};
    }
}

/// A host whose ranks disagree is named with each rank.
std::vector<HostNames> Census::members_by_state() const
{
    std::unordered_map<std::string, std::set<size_t>> states_of_host;
    for (const Member &member : members_) {
        states_of_host[member.host].insert(by_digest_.at(member.digest));
    }
    std::vector<HostNames> names(states_.size());
    for (const Member &member : members_) {
        names[by_digest_.at(member.digest)].insert(
            states_of_host[member.host].size() == 1 ? member.host : member.host + " " + member.rank);
    }
    return names;
}

void Census::leave_out_faulty(HostNames &names) const
{
    for (const FabricFault &fault : fabric_.faults) {
        for (const size_t place : fault.reporters) {
            names.erase(members_[place].host);
            names.erase(members_[place].host + " " + members_[place].rank);
        }
    }
}

/// A host is named with each rank if the fault is not that of all its ranks.
std::vector<NodeGroup> Census::groups_by_fabric() const
{
    std::unordered_map<std::string, size_t> ranks_on;
    for (const Member &member : members_) {
        ranks_on[member.host]++;
    }
    std::vector<NodeGroup> groups;
    for (const FabricFault &fault : fabric_.faults) {
        std::unordered_map<std::string, size_t> affected_on;
        for (const size_t place : fault.reporters) {
            affected_on[members_[place].host]++;
        }
        HostNames names = fault.absent;
        for (const size_t place : fault.reporters) {
            const Member &member = members_[place];
            names.insert(affected_on[member.host] == ranks_on[member.host] ? member.host
                                                                           : member.host + " " + member.rank);
        }
        groups.push_back({host_list(names), names.size(), {fault.finding}});
    }
    return groups;
}

std::vector<NodeGroup> Census::conclude()
{
    sort_out_mixed();
    if (strays_.empty() && members_.empty()) {
        throw InputError("nodes", "got nothing; give it the output of doctor --json");
    }
    if (members_.empty()) {
        const auto &[fault, senders] = *strays_.begin();
        throw InputError("nodes", fmt::format("got no whole report of doctor --json. {}: {}; {}",
                                              host_list(senders), fault.first, fault.second));
    }
    fabric_ = judge_fabric(reporters_, garbled_ranks_);
    std::vector<HostNames> names = members_by_state();
    std::vector<size_t> order(states_.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) {
        const auto plainness = [&](size_t state) {
            return states_[state].findings.size() + states_[state].traits.size();
        };
        return std::make_pair(names[b].size(), plainness(a)) < std::make_pair(names[a].size(), plainness(b));
    });
    NodeState usual = states_[order.front()];
    usual.ports = usual_ports(states_, names);
    std::vector<NodeGroup> groups;
    groups.reserve(order.size() + strays_.size());
    for (const size_t state : order) {
        const Findings findings = findings_of(states_[state], usual);
        // A node with a fault of the fabric is not called fine.
        if (findings.empty()) {
            leave_out_faulty(names[state]);
        }
        if (!names[state].empty()) {
            groups.push_back({host_list(names[state]), names[state].size(), findings});
        }
    }
    append(groups, groups_by_fabric());
    for (const auto &[fault, senders] : strays_) {
        groups.push_back(
            {host_list(senders), senders.size(), {{"nodes", Severity::error, fault.first, fault.second}}});
    }
    return groups;
}

} // namespace ucxkit::audit
