#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace ucxkit {

using Strings = std::vector<std::string>;

bool starts_with(std::string_view text, std::string_view start);
bool ends_with(std::string_view text, std::string_view end);
bool contains(std::string_view text, std::string_view part);

template <typename Range, typename Value> bool has(const Range &range, const Value &value)
{
    return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

template <typename Item> void append(std::vector<Item> &list, const std::vector<Item> &more)
{
    list.insert(list.end(), more.begin(), more.end());
}

bool is_digit(char c);
bool is_identifier(char c);
std::string_view trim(std::string_view text);
std::string lower(std::string text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// Keeps empty parts: an empty entry of a search path means something.
Strings split(std::string_view text, char separator);
Strings words(std::string_view text);
std::string join(const Strings &parts, std::string_view separator);

/// The lines of a text file as people save it: trimmed, with no byte order mark and no empty line.
Strings lines_of(std::string_view text);

/// Whether `a` is older than `b`, by the numbers in them: GLIBC_2.9 is older than GLIBC_2.17.
bool is_older(const std::string &a, const std::string &b);

/// "a, b, c and 4 more"
std::string abridge(const Strings &parts, size_t most = 3);

/// The candidate that `name` may be a slip for, whatever its letter case; or "".
std::string nearest(const std::string &name, const Strings &candidates);

/// As the shell matches a file name.
bool matches(const std::string &pattern, const std::string &text);

/// Escapes what a terminal would act on, and what is not UTF-8.
std::string printable(std::string_view text);

std::string base_name(std::string_view path);
std::string directory_of(std::string_view path);
/// Whether `path` is `directory`, or lies below it.
bool is_within(const std::string &path, const std::string &directory);
/// Resolves "." and ".." by the text alone; the result starts with '/'.
std::string normal_path(std::string_view path);

} // namespace ucxkit
