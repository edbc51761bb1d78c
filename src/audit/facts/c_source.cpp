#include "facts/headers.h"

namespace ucxkit::audit {
namespace {

/// The position after the string or character literal that starts at `at`.
size_t skip_literal(std::string_view text, size_t at)
{
    const char quote = text[at++];
    while (at < text.size() && text[at] != quote && text[at] != '\n') {
        at += text[at] == '\\' ? 2 : 1;
    }
    return std::min(at < text.size() && text[at] == quote ? at + 1 : at, text.size());
}

/// The next position after `at` where a comment or a literal may start.
size_t skip_plain_code(std::string_view text, size_t at)
{
    const auto may_start = [](char c) { return c == '/' || c == '"' || c == '\''; };
    return std::find_if(text.begin() + at + 1, text.end(), may_start) - text.begin();
}

/// Joins continued lines and drops comments.
Strings logical_lines(std::string_view source, bool *ends_in_comment = nullptr)
{
    const std::string text = replace_all(source, "\\\n", "");
    std::string code;
    for (size_t at = 0; at < text.size();) {
        if (text.compare(at, 2, "/*") == 0) {
            const size_t end = text.find("*/", at + 2);
            at = end == std::string::npos ? text.size() : end + 2;
            code += ' ';
            if (end == std::string::npos && ends_in_comment != nullptr) {
                *ends_in_comment = true;
            }
        } else if (text.compare(at, 2, "//") == 0) {
            at = std::min(text.find('\n', at), text.size());
        } else {
            const size_t end =
                text[at] == '"' || text[at] == '\'' ? skip_literal(text, at) : skip_plain_code(text, at);
            code.append(text, at, end - at);
            at = end;
        }
    }
    return split(code, '\n');
}

std::string_view take_identifier(std::string_view &text)
{
    const size_t length = std::find_if_not(text.begin(), text.end(), is_identifier) - text.begin();
    const std::string_view name = text.substr(0, length);
    text.remove_prefix(length);
    return name;
}

/// The name in the <...> or "..." that starts `text`.
std::string header_name(std::string_view text)
{
    if (text.empty() || (text[0] != '<' && text[0] != '"')) {
        return "";
    }
    return std::string(text.substr(1, text.find_first_of(">\"", 1) - 1));
}

} // namespace

Directives read_directives(std::string_view source)
{
    Directives found;
    int depth = 0;
    int guard_depth = 0;
    bool first = true;
    for (const std::string &line : logical_lines(source, &found.is_cut_off)) {
        std::string_view rest = trim(line);
        found.is_empty &= rest.empty();
        if (!starts_with(rest, "#")) {
            continue;
        }
        rest = trim(rest.substr(1));
        const std::string_view directive = take_identifier(rest);
        rest = trim(rest);
        if (starts_with(directive, "if")) {
            guard_depth = first && directive == "ifndef" ? 1 : guard_depth;
            depth++;
        } else if (directive == "endif") {
            guard_depth = std::min(guard_depth, --depth);
        } else if (directive == "include" && !header_name(rest).empty()) {
            found.includes.push_back({header_name(rest), rest[0] == '"', depth > guard_depth});
        } else if (directive == "define") {
            const std::string_view name = take_identifier(rest);
            if (!starts_with(rest, "(")) {
                found.macros[std::string(name)] = join(words(rest), " ");
            }
        }
        found.forwards |= directive == "include_next";
        const std::string condition = directive == "if" || directive == "elif" ? join(words(rest), "") : "";
        constexpr std::string_view probe = "__has_include(";
        for (size_t at = condition.find(probe); at != std::string::npos; at = condition.find(probe, at + 1)) {
            found.probed.push_back(header_name(std::string_view(condition).substr(at + probe.size(), 256)));
        }
        first = false;
    }
    found.is_cut_off |= depth > 0;
    return found;
}

std::unordered_set<std::string> top_level_names(std::string_view source)
{
    std::unordered_set<std::string> names;
    int depth = 0;
    std::string previous;
    using namespace std::string_view_literals;
    for (const std::string &line : logical_lines(source)) {
        std::string_view rest = starts_with(trim(line), "#") ? "" : std::string_view(line);
        while (!rest.empty()) {
            const std::string_view name = take_identifier(rest);
            if (!name.empty()) {
                const bool is_tag = previous == "struct"sv || previous == "union"sv || previous == "enum"sv;
                previous = name;
                if (depth == 0 && !is_tag) {
                    names.insert(previous);
                }
            } else if (rest[0] == '"' || rest[0] == '\'') {
                rest.remove_prefix(skip_literal(rest, 0));
            } else {
                // extern "C" { opens no scope.
                depth += rest[0] == '{' && previous != "extern" ? 1 : rest[0] == '}' && depth > 0 ? -1 : 0;
                rest.remove_prefix(1);
            }
        }
    }
    return names;
}

} // namespace ucxkit::audit
