#include "nodes/census.h"

#include "base/error.h"
#include "nodes/host_list.h"

#include <fmt/format.h>
#include <numeric>
#include <set>

namespace audit {
namespace {

using Table = std::map<std::string, std::string>;

/// More different reports than this are parsed each time, so that memory stays bounded.
constexpr size_t most_remembered = 1000;
constexpr size_t longest_quote = 200;

std::string entry_in(const Table &table, const std::string &name, const std::string &otherwise)
{
    return table.count(name) == 0 ? otherwise : table.at(name);
}

/// The names whose entries differ, by the pair of the entries.
std::map<std::pair<std::string, std::string>, Strings> differences(const Table &own, const Table &usual,
                                                                   const std::string &absent)
{
    Table all = own;
    all.insert(usual.begin(), usual.end());
    std::map<std::pair<std::string, std::string>, Strings> found;
    for (const auto &each : all) {
        const std::pair entries(entry_in(own, each.first, absent), entry_in(usual, each.first, absent));
        if (entries.first != entries.second) {
            found[entries].push_back(each.first);
        }
    }
    return found;
}

Findings findings_of(const NodeState &own, const NodeState &usual)
{
    Findings findings = own.findings;
    const auto is_told = [&](const std::string &text) {
        return std::any_of(findings.begin(), findings.end(),
                           [&](const Finding &finding) { return contains(finding.message, text); });
    };
    const auto add = [&](const std::string &message) {
        findings.push_back(
            {"nodes", Severity::warning, message, "make it like the others, unless that is meant"});
    };
    Strings changed;
    for (const auto &[values, names] : differences(own.traits, usual.traits, "unset")) {
        for (const std::string &name : names) {
            changed.push_back(name + "=");
            if (!is_told(changed.back())) {
                add(fmt::format("{} is {}, and on most nodes {}", name, values.first, values.second));
            }
        }
    }
    for (const auto &[verdicts, names] : differences(own.transports, usual.transports, "not known")) {
        // A transport that a setting leaves out is no news beside that setting.
        const std::string &verdict = verdicts.first;
        const bool follows_setting =
            std::any_of(changed.begin(), changed.end(),
                        [&](const std::string &start) { return contains(verdict, start); });
        const bool is_explained = contains(verdict, ": ") && is_told(verdict.substr(verdict.find(": ") + 2));
        const bool both_lack_it =
            starts_with(verdict, "not usable") && starts_with(verdicts.second, "not usable");
        if (!follows_setting && !is_explained && !both_lack_it) {
            add(fmt::format("{} {} (on most nodes {})", join(names, " "), verdict, verdicts.second));
        }
    }
    return findings;
}

std::string name_of_sender(const std::string &label)
{
    return label.find_first_not_of("0123456789") == std::string::npos ? "rank " + label : label;
}

} // namespace

Census::Census()
    : unlabeller_([this](const std::string &label, std::string_view text) { receive(label, text); })
{
}

void Census::read(std::istream &input, const std::string &name)
{
    size_t number = 0;
    for (std::string line; std::getline(input, line);) {
        place_ = fmt::format("{} line {}", name, ++number);
        std::string_view text = line;
        text.remove_prefix(starts_with(text, "\xef\xbb\xbf") ? 3 : 0);
        text.remove_suffix(text.size() - (text.find_last_not_of('\r') + 1));
        unlabeller_.add(text);
    }
    if (input.bad()) {
        throw InputError(name, "cannot be read; give files that hold the output of doctor --json");
    }
    unlabeller_.finish();
}

std::optional<size_t> Census::state_for(std::string_view body)
{
    if (const auto known = by_body_.find(std::string(body)); known != by_body_.end()) {
        return known->second;
    }
    std::optional<NodeState> state = read_state(body);
    if (!state) {
        return std::nullopt;
    }
    const auto [place, is_new] = by_signature_.emplace(state->signature(), states_.size());
    if (is_new) {
        states_.push_back(std::move(*state));
    }
    if (by_body_.size() < most_remembered) {
        by_body_.emplace(body, place->second);
    }
    return place->second;
}

void Census::receive(const std::string &label, std::string_view text)
{
    const bool is_report = starts_with(text, report_start);
    const std::optional<Sender> sender = is_report ? read_sender(text) : std::nullopt;
    const std::string origin = label.empty() ? place_ : name_of_sender(label);
    if (const auto state = sender ? state_for(sender->body) : std::nullopt) {
        const std::string rank = sender->rank ? "rank " + std::to_string(*sender->rank) : origin;
        members_.push_back({sender->host.value_or(origin), rank, *state});
    } else if (is_report) {
        strays_[""].push_back(sender ? sender->host.value_or(origin) : origin);
    } else {
        strays_[std::string(text.substr(0, longest_quote))].push_back(origin);
    }
}

/// A host whose ranks disagree is named with each rank.
std::vector<Strings> Census::members_by_state() const
{
    std::unordered_map<std::string, std::set<size_t>> states_of_host;
    for (const Member &member : members_) {
        states_of_host[member.host].insert(member.state);
    }
    std::vector<std::set<std::string>> unique(states_.size());
    for (const Member &member : members_) {
        unique[member.state].insert(
            states_of_host[member.host].size() == 1 ? member.host : member.host + " " + member.rank);
    }
    std::vector<Strings> names;
    names.reserve(unique.size());
    for (const std::set<std::string> &each : unique) {
        names.emplace_back(each.begin(), each.end());
    }
    return names;
}

std::vector<NodeGroup> Census::groups() const
{
    if (members_.empty()) {
        const std::string first = strays_.empty() ? "" : strays_.rbegin()->first;
        throw InputError("nodes", "got no whole report" + (first.empty() ? "" : ", but '" + first + "'") +
                                      "; give it the output of doctor --json");
    }
    const std::vector<Strings> names = members_by_state();
    std::vector<size_t> order(states_.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) {
        const auto plainness = [&](size_t state) {
            return states_[state].findings.size() + states_[state].traits.size();
        };
        return std::make_pair(names[b].size(), plainness(a)) < std::make_pair(names[a].size(), plainness(b));
    });
    std::vector<NodeGroup> groups;
    groups.reserve(order.size() + strays_.size());
    for (const size_t state : order) {
        groups.push_back({host_list(names[state]), names[state].size(),
                          findings_of(states_[state], states_[order.front()])});
    }
    for (const auto &[text, senders] : strays_) {
        const Finding cut_off{
            "nodes", Severity::error, "the report is cut off, or mixed with another",
            "have the launcher label its lines, as srun --label and mpirun --tag-output do"};
        const Finding other{"nodes", Severity::error, "said '" + text + "' in place of a report",
                            "run ucx-audit doctor there"};
        groups.push_back({host_list(senders),
                          std::set<std::string>(senders.begin(), senders.end()).size(),
                          {text.empty() ? cut_off : other}});
    }
    return groups;
}

} // namespace audit
