#include "common/tuned_entries.h"

#include "common/conf_syntax.h"

#include <optional>

namespace ucxkit::tuned {
namespace {

constexpr const char *format_1_mark = "# ucx-tune, format 1: ";
constexpr const char *any_mark = "# ucx-tune, format ";

using ConfLines = std::vector<ConfLine>;

/// What stands before and after the first `separator`.
std::pair<std::string, std::string> halves_of(std::string_view text, std::string_view separator)
{
    const size_t at = text.find(separator);
    const std::string_view rest = at == std::string_view::npos ? "" : text.substr(at + separator.size());
    return {std::string(trim(text.substr(0, at))), std::string(trim(rest))};
}

bool means_something(const ConfLine &line)
{
    return line.kind != ConfLine::Kind::blank_or_comment;
}

/// Whether the lines from `first` on can lose the section header before them, and mean the same.
bool need_no_header(const ConfLines &lines, size_t first)
{
    const auto next =
        std::find_if(lines.begin() + static_cast<ptrdiff_t>(first), lines.end(), means_something);
    return next == lines.end() || next->kind == ConfLine::Kind::section;
}

/// Format 1 names a threshold only in its comment, as in "below 64 KiB", and had one size of segments.
/// The part for other nodes was copied from the settings in force, so only UCX's default is surely no edit.
bool is_as_format_1_wrote(const Entry &entry, const std::string &comment)
{
    if (entry.name == "UCX_MM_SEG_SIZE") {
        return entry.value == "32K";
    }
    const Strings size = words(halves_of(comment, " below ").second);
    const std::string threshold = size.size() < 2 ? "" : size[0] + size[1].front();
    return !threshold.empty() &&
           (entry.value == threshold || entry.value == "intra:" + threshold + ",inter:auto");
}

/// The lines from an entry's mark to the end of its section, sorted by what they are.
struct Parts {
    std::string comment;
    Strings conditions;
    /// The section's header and its conditions.
    std::vector<size_t> frame;
    int assignments = 0;
    bool has_other_settings = false;
    size_t end = 0;
};

Parts take_apart(const ConfLines &lines, size_t mark, Entry &entry)
{
    const std::string header =
        "[" + entry.name + (entry.processor.empty() ? "" : " on ") + entry.processor + "]";
    Parts parts;
    entry.own_lines = {mark};
    for (parts.end = mark + 1; parts.end < lines.size(); parts.end++) {
        const ConfLine &line = lines[parts.end];
        if (starts_with(line.text, comment_mark) && parts.frame.empty()) {
            parts.comment += line.text.substr(std::string_view(comment_mark).size());
            entry.own_lines.push_back(parts.end);
        } else if (line.text == header) {
            parts.frame.push_back(parts.end);
        } else if (line.kind == ConfLine::Kind::section || starts_with(line.text, any_mark)) {
            break;
        } else if (line.name == "CPU vendor" || line.name == "CPU model") {
            parts.conditions.push_back(line.value_and_comment);
            parts.frame.push_back(parts.end);
        } else if (line.kind == ConfLine::Kind::assignment && line.name == entry.name) {
            parts.assignments++;
            // A comment that was added is an edit too.
            entry.value = line.value_and_comment;
            entry.line = parts.end + 1;
            entry.own_lines.push_back(parts.end);
        } else {
            parts.has_other_settings |= means_something(line);
        }
    }
    return parts;
}

/// Nothing if that line is no mark, or if the entry's assignment is gone.
std::optional<Entry> entry_at(const ConfLines &lines, size_t mark)
{
    const bool is_format_1 = starts_with(lines[mark].text, format_1_mark);
    if (!is_format_1 && !starts_with(lines[mark].text, format_2_mark)) {
        return std::nullopt;
    }
    const auto [setting, processor] = halves_of(halves_of(lines[mark].text, ": ").second, " on ");
    const auto [name, written] = halves_of(setting, "=");
    Entry entry;
    entry.name = name;
    entry.processor = processor;
    const Parts parts = take_apart(lines, mark, entry);
    if (parts.assignments == 0) {
        return std::nullopt;
    }
    const bool has_its_value =
        is_format_1 ? is_as_format_1_wrote(entry, parts.comment) : entry.value == written;
    entry.is_edited = !has_its_value || parts.assignments > 1 || join(parts.conditions, " ") != processor;
    if (!parts.has_other_settings && need_no_header(lines, parts.end)) {
        append(entry.own_lines, parts.frame);
        if (parts.end < lines.size() && lines[parts.end].text == open_section &&
            need_no_header(lines, parts.end + 1)) {
            entry.own_lines.push_back(parts.end);
        }
    }
    return entry;
}

} // namespace

std::vector<Entry> entries_in(const std::string &text)
{
    const ConfLines lines = parse_conf(text);
    std::vector<Entry> entries;
    for (size_t i = 0; i < lines.size(); i++) {
        if (std::optional<Entry> entry = entry_at(lines, i)) {
            entries.push_back(std::move(*entry));
        }
    }
    return entries;
}

std::string harm_of(const Entry &entry)
{
    if (entry.name == "UCX_MM_SEG_SIZE") {
        return "makes a sender write past the buffer of a peer that did not read the same file";
    }
    if (entry.name == "UCX_RNDV_THRESH" &&
        (contains(entry.value, "intra:") || contains(entry.value, "inter:"))) {
        return "stops every UCX up to 1.16 that reads the file from starting";
    }
    return "";
}

} // namespace ucxkit::tuned
