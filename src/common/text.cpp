#include "common/text.h"

#include <cstring>
#include <fnmatch.h>

namespace ucxkit {
namespace {

constexpr std::string_view white_space = " \t\r\n\f\v";

/// The length of the harmless UTF-8 character that starts `text`, or 0.
size_t printable_length(std::string_view text)
{
    const auto first = static_cast<unsigned char>(text[0]);
    if (first < 0x80) {
        return first >= 0x20 && first != 0x7f ? 1 : 0;
    }
    const size_t length = first >= 0xf0 ? 4 : first >= 0xe0 ? 3 : 2;
    if (first < 0xc2 || first > 0xf4 || text.size() < length) {
        return 0;
    }
    unsigned code = first & (0xffU >> (length + 1));
    for (size_t i = 1; i < length; i++) {
        const auto next = static_cast<unsigned char>(text[i]);
        if ((next & 0xc0U) != 0x80) {
            return 0;
        }
        code = code << 6U | (next & 0x3fU);
    }
    const unsigned least = length == 2 ? 0xa0 : length == 3 ? 0x800 : 0x10000;
    const bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < least || code > 0x10ffff || reorders || surrogate ? 0 : length;
}

/// How many characters must be added, dropped, changed or swapped with a neighbour.
size_t edits_between(const std::string &a, const std::string &b)
{
    std::vector<std::vector<size_t>> edits(a.size() + 1, std::vector<size_t>(b.size() + 1));
    for (size_t i = 0; i <= a.size(); i++) {
        for (size_t j = 0; j <= b.size(); j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            const size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
            edits[i][j] = std::min({edits[i - 1][j] + 1, edits[i][j - 1] + 1, edits[i - 1][j - 1] + change});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                edits[i][j] = std::min(edits[i][j], edits[i - 2][j - 2] + 1);
            }
        }
    }
    return edits.back().back();
}

} // namespace

bool starts_with(std::string_view text, std::string_view start)
{
    return text.substr(0, start.size()) == start;
}

bool ends_with(std::string_view text, std::string_view end)
{
    return text.size() >= end.size() && text.substr(text.size() - end.size()) == end;
}

bool contains(std::string_view text, std::string_view part)
{
    return !text.empty() && memmem(text.data(), text.size(), part.data(), part.size()) != nullptr;
}

bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool is_identifier(char c)
{
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::string_view trim(std::string_view text)
{
    const size_t first = text.find_first_not_of(white_space);
    if (first == std::string_view::npos) {
        return {};
    }
    return text.substr(first, text.find_last_not_of(white_space) - first + 1);
}

std::string lower(std::string text)
{
    for (char &c : text) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return text;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to)
{
    std::string result;
    for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

Strings split(std::string_view text, char separator)
{
    Strings parts;
    for (size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
        parts.emplace_back(text.substr(0, at));
        text.remove_prefix(at + 1);
    }
    parts.emplace_back(text);
    return parts;
}

Strings words(std::string_view text)
{
    Strings parts;
    size_t start = text.find_first_not_of(white_space);
    while (start != std::string_view::npos) {
        const size_t end = text.find_first_of(white_space, start);
        parts.emplace_back(text.substr(start, end - start));
        start = text.find_first_not_of(white_space, end);
    }
    return parts;
}

std::string join(const Strings &parts, std::string_view separator)
{
    std::string result;
    for (size_t i = 0; i < parts.size(); i++) {
        result.append(i == 0 ? "" : separator).append(parts[i]);
    }
    return result;
}

Strings lines_of(std::string_view text)
{
    Strings lines;
    for (const std::string &line : split(replace_all(text, "\xef\xbb\xbf", ""), '\n')) {
        if (!trim(line).empty()) {
            lines.emplace_back(trim(line));
        }
    }
    return lines;
}

bool is_older(const std::string &a, const std::string &b)
{
    return strverscmp(a.c_str(), b.c_str()) < 0;
}

std::string abridge(const Strings &parts, size_t most)
{
    if (parts.size() <= most) {
        return join(parts, ", ");
    }
    const Strings first(parts.begin(), parts.begin() + static_cast<std::ptrdiff_t>(most));
    return join(first, ", ") + " and " + std::to_string(parts.size() - most) + " more";
}

std::string nearest(const std::string &name, const Strings &candidates)
{
    const std::string typed = lower(name);
    std::string best;
    size_t least = std::min<size_t>(typed.size() / 5, 3) + 2;
    for (const std::string &candidate : candidates) {
        // Each character that one has more than the other takes an edit.
        if (std::max(typed.size(), candidate.size()) - std::min(typed.size(), candidate.size()) >= least) {
            continue;
        }
        const size_t edits = edits_between(typed, lower(candidate));
        if (edits < least) {
            best = candidate;
            least = edits;
        }
    }
    return best;
}

bool matches(const std::string &pattern, const std::string &text)
{
    return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

std::string printable(std::string_view text)
{
    constexpr std::string_view hex = "0123456789abcdef";
    std::string result;
    while (!text.empty()) {
        const size_t length = printable_length(text);
        if (length == 0) {
            const auto byte = static_cast<unsigned char>(text[0]);
            result += {'\\', 'x', hex[byte >> 4U], hex[byte & 15U]};
        }
        result.append(text.substr(0, length));
        text.remove_prefix(std::max<size_t>(length, 1));
    }
    return result;
}

std::string base_name(std::string_view path)
{
    return std::string(path.substr(path.rfind('/') + 1));
}

std::string directory_of(std::string_view path)
{
    const size_t slash = path.rfind('/');
    return slash == std::string_view::npos ? "." : std::string(path.substr(0, slash));
}

bool is_within(const std::string &path, const std::string &directory)
{
    return starts_with(path + "/", ends_with(directory, "/") ? directory : directory + "/");
}

std::string normal_path(std::string_view path)
{
    Strings parts;
    for (std::string &part : split(path, '/')) {
        if (part == ".." && !parts.empty()) {
            parts.pop_back();
        } else if (!part.empty() && part != "." && part != "..") {
            parts.push_back(std::move(part));
        }
    }
    return "/" + join(parts, "/");
}

} // namespace ucxkit
