#include "common/conf_syntax.h"

namespace ucxkit {

std::vector<ConfLine> parse_conf(std::string_view whole)
{
    // UCX reads no more of a line at once. An indented line repeats the name before it, so bound that.
    constexpr size_t longest_line = 199;
    std::vector<ConfLine> lines;
    for (const std::string &raw : split(whole, '\n')) {
        ConfLine &line = lines.emplace_back();
        line.text = join(lines_of(raw), "");
        line.is_indented = starts_with(raw, " ") || starts_with(raw, "\t");
        const std::string_view text = line.text;
        if (text.empty() || text.front() == '#' || text.front() == ';') {
            line.kind = ConfLine::Kind::blank_or_comment;
        } else if (text.front() == '[') {
            line.kind = ConfLine::Kind::section;
        } else if (const size_t mark = text.find_first_of("=:"); mark != std::string::npos) {
            const std::string_view rest = text.substr(mark + 1);
            line.kind = ConfLine::Kind::assignment;
            line.name = trim(text.substr(0, std::min(mark, longest_line)));
            line.value = trim(rest.substr(0, std::min(rest.find(" ;"), rest.find("\t;"))));
            line.value_and_comment = trim(rest);
        }
    }
    return lines;
}

} // namespace ucxkit
