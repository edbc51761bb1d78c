#include "conf.h"

#include "base/text.h"

#include <fmt/format.h>

namespace tune {
namespace {

using audit::starts_with;
using audit::Strings;

constexpr const char *entry_mark = "# ucx-tune, format 1: ";
constexpr const char *comment_mark = "# ucx-tune:";
/// Follows an entry for one processor, so that a line added below is not limited to it too.
constexpr const char *open_section = "[any processor]";

/// UCX reads the rest of a long line as a line of its own.
std::string as_comment(const std::string &sentences)
{
    constexpr size_t width = 100;
    Strings lines{comment_mark};
    for (const std::string &word : audit::words(sentences)) {
        if (lines.back().size() + word.size() >= width) {
            lines.emplace_back(comment_mark);
        }
        lines.back() += " " + word;
    }
    return audit::join(lines, "\n") + "\n";
}

std::string what_was_measured(const Library &library, const std::string &date)
{
    return fmt::format("Measured on {} with UCX {}, between two processes over shared memory. "
                       "It holds for that machine.",
                       date, library.version);
}

std::string title_of(const Proposal &proposal, const Library &library)
{
    return library.cpu_model.empty()
               ? proposal.name
               : fmt::format("{} on {} {}", proposal.name, library.cpu_vendor, library.cpu_model);
}

std::string entry_for(const Proposal &proposal, const Library &library, const std::string &date)
{
    const std::string title = title_of(proposal, library);
    const std::string head =
        entry_mark + title + "\n" +
        as_comment(what_was_measured(library, date) + " " + proposal.evidence + " " + proposal.cost) + "[" +
        title + "]\n";
    const std::string assignment = proposal.name + "=" + proposal.value + "\n";
    if (library.cpu_model.empty()) {
        return head + assignment;
    }
    return head + fmt::format("CPU vendor={}\nCPU model={}\n{}{}\n", library.cpu_vendor, library.cpu_model,
                              assignment, open_section);
}

/// Without the white space and the byte order mark that an editor may have added.
std::string bare(const std::string &line)
{
    return audit::join(audit::lines_of(line), "");
}

/// Whether the lines from `first` on can lose the section header before them, and mean the same.
bool need_no_header(const Strings &lines, size_t first)
{
    for (size_t i = first; i < lines.size(); i++) {
        const std::string line = bare(lines[i]);
        if (!line.empty() && line.front() != '#' && line.front() != ';') {
            return line.front() == '[';
        }
    }
    return true;
}

/// How many lines the entry at `first` has; or 0 if someone has put a line of theirs in it.
size_t length_of_entry(const Strings &lines, size_t first, const std::string &name, const std::string &title)
{
    const auto line_at = [&](size_t i) { return i < lines.size() ? bare(lines[i]) : "(the end)"; };
    size_t end = first + 1;
    while (starts_with(line_at(end), comment_mark) || line_at(end) == "[" + title + "]" ||
           starts_with(line_at(end), "CPU ")) {
        end++;
    }
    if (!starts_with(line_at(end++), name + "=")) {
        return 0;
    }
    const bool is_closed = line_at(end) == open_section;
    if (need_no_header(lines, is_closed ? end + 1 : end)) {
        return (is_closed ? end + 1 : end) - first;
    }
    return is_closed ? end - first : 0;
}

std::string without_entry(const std::string &text, const std::string &name, const std::string &title)
{
    Strings lines = audit::split(text, '\n');
    for (size_t i = lines.size(); i-- > 0;) {
        if (bare(lines[i]) == entry_mark + title) {
            const auto first = lines.begin() + static_cast<ptrdiff_t>(i);
            lines.erase(first, first + static_cast<ptrdiff_t>(length_of_entry(lines, i, name, title)));
        }
    }
    return audit::join(lines, "\n");
}

} // namespace

std::string with_proposals(std::string text, const std::vector<Proposal> &proposals, const Library &library,
                           const std::string &date)
{
    for (const Proposal &proposal : proposals) {
        if (proposal.withheld_because.empty()) {
            text = without_entry(text, proposal.name, title_of(proposal, library));
            text += text.empty() || text.back() == '\n' ? "" : "\n";
            text += entry_for(proposal, library, date);
        }
    }
    return text.empty() ? as_comment(what_was_measured(library, date) + " There was nothing to write.")
                        : text;
}

} // namespace tune
