#include "tune/conf.h"

#include "common/conf_syntax.h"

#include <fmt/format.h>
#include <functional>

namespace ucxkit::tune {
namespace {

using tuned::comment_mark;

/// UCX reads the rest of a long line as a line of its own.
std::string as_comment(const std::string &sentences)
{
    constexpr size_t width = 100;
    Strings lines{comment_mark};
    for (const std::string &word : words(sentences)) {
        if (lines.back().size() + word.size() >= width) {
            lines.emplace_back(comment_mark);
        }
        lines.back() += " " + word;
    }
    return join(lines, "\n") + "\n";
}

std::string what_was_measured(const Library &library, const std::string &date)
{
    return fmt::format("Measured on {} with UCX {}. It holds for that machine.", date, library.version);
}

std::string processor_of(const Library &library)
{
    return library.cpu_model.empty() ? "" : library.cpu_vendor + " " + library.cpu_model;
}

std::string entry_for(const Proposal &proposal, const Library &library, const std::string &date)
{
    const std::string assignment = proposal.name + "=" + proposal.value;
    const std::string where = library.cpu_model.empty() ? "" : " on " + processor_of(library);
    const std::string head =
        tuned::format_2_mark + assignment + where + "\n" +
        as_comment(what_was_measured(library, date) + " " + proposal.evidence + " " + proposal.cost) + "[" +
        proposal.name + where + "]\n";
    if (library.cpu_model.empty()) {
        return head + assignment + "\n";
    }
    return head + fmt::format("CPU vendor={}\nCPU model={}\n{}\n{}\n", library.cpu_vendor, library.cpu_model,
                              assignment, tuned::open_section);
}

std::vector<Entry> entries_where(const std::string &text, const std::function<bool(const Entry &)> &is_wanted)
{
    std::vector<Entry> entries = tuned::entries_in(text);
    entries.erase(std::remove_if(entries.begin(), entries.end(), std::not_fn(is_wanted)), entries.end());
    return entries;
}

/// An entry for no processor in particular holds for each.
bool would_override(const Proposal &proposal, const Entry &entry, const std::string &processor)
{
    return proposal.name == entry.name &&
           (processor.empty() || entry.processor.empty() || processor == entry.processor);
}

} // namespace

std::string without_entries(const std::string &text, const std::vector<Entry> &entries)
{
    std::set<size_t> dropped;
    for (const Entry &entry : entries) {
        dropped.insert(entry.own_lines.begin(), entry.own_lines.end());
    }
    const Strings lines = split(text, '\n');
    Strings kept;
    for (size_t i = 0; i < lines.size(); i++) {
        if (dropped.count(i) == 0) {
            kept.push_back(lines[i]);
        }
    }
    return join(kept, "\n");
}

std::vector<Entry> harmful_entries(const std::string &text)
{
    return entries_where(text,
                         [](const Entry &entry) { return !entry.is_edited && !harm_of(entry).empty(); });
}

std::vector<Entry> edited_entries(const std::string &text)
{
    return entries_where(text, [](const Entry &entry) { return entry.is_edited; });
}

std::vector<Entry> threshold_entries(const std::string &text, const Library &library)
{
    return entries_where(text, [&](const Entry &entry) {
        const bool is_for_it = entry.processor.empty() || entry.processor == processor_of(library);
        return !entry.is_edited && ends_with(entry.name, "_THRESH") && is_for_it;
    });
}

size_t line_of_users_own(const std::string &text, const std::string &name)
{
    const std::vector<ConfLine> lines = parse_conf(text);
    const std::vector<Entry> entries = tuned::entries_in(text);
    for (size_t number = lines.size(); number > 0; number--) {
        const auto is_there = [&](const Entry &entry) { return entry.line == number; };
        if (lines[number - 1].name == name && std::none_of(entries.begin(), entries.end(), is_there)) {
            return number;
        }
    }
    return 0;
}

void yield_to_edits(std::vector<Proposal> &proposals, const std::vector<Entry> &edited,
                    const Library &library)
{
    std::string yielded;
    for (Proposal &proposal : proposals) {
        const auto is_in_the_way = [&](const Entry &entry) {
            return would_override(proposal, entry, processor_of(library));
        };
        if (std::any_of(edited.begin(), edited.end(), is_in_the_way)) {
            proposal.withheld_because = "it would override the entry that was edited";
            yielded = proposal.name;
        } else if (!yielded.empty()) {
            proposal.withheld_because = "it was measured only together with " + yielded;
        }
        proposal.yields_to_edit = !yielded.empty();
    }
}

std::string with_proposals(std::string text, const std::vector<Proposal> &proposals, const Library &library,
                           const std::string &date)
{
    for (const Proposal &proposal : proposals) {
        if (proposal.withheld_because.empty()) {
            const auto is_replaced = [&](const Entry &entry) {
                return !entry.is_edited && entry.name == proposal.name &&
                       entry.processor == processor_of(library);
            };
            text = without_entries(text, entries_where(text, is_replaced));
            text += text.empty() || text.back() == '\n' ? "" : "\n";
            text += entry_for(proposal, library, date);
        }
    }
    if (text.empty()) {
        return as_comment(
            fmt::format("The run on {} with UCX {} had nothing to write. Later runs write below.", date,
                        library.version));
    }
    return text;
}

} // namespace ucxkit::tune
