// UCX reads most numbers with sscanf, which takes any text that starts with one. So does this.
#include "facts/vocabulary.h"

#include <cstdio>

namespace ucxkit::audit {
namespace {

/// What follows the number at the start; nothing if there is none.
std::optional<std::string> after_real(const std::string &value)
{
    double number = 0;
    int length = 0;
    return sscanf(value.c_str(), "%lf%n", &number, &length) == 1 ? std::optional(value.substr(length))
                                                                 : std::nullopt;
}

std::optional<std::string> after_integer(const std::string &value, int base = 10)
{
    char *end = nullptr;
    static_cast<void>(strtoll(value.c_str(), &end, base));
    return end == value.c_str() ? std::nullopt : std::optional<std::string>(end);
}

bool is_word(const std::string &value, const char *choices)
{
    return has(words(choices), lower(value));
}

bool is_integer(const std::string &value)
{
    return after_integer(value).has_value();
}

bool is_time(const std::string &value)
{
    const auto unit = after_real(value);
    return unit && has(Strings{"", "m", "s", "ms", "us", "ns"}, unit->substr(0, 2));
}

bool is_bandwidth(const std::string &value)
{
    const Strings rest = words(after_real(value).value_or(""));
    const std::string unit =
        rest.empty() ? "" : rest.front().substr(matches("[KMGT]*", rest.front()) ? 1 : 0);
    return is_word(value, "auto") ||
           (matches("[Bb]*", unit) && has(Strings{"ps", "/s", "s"}, unit.substr(1)));
}

bool is_signal(const std::string &value)
{
    const std::string name = value.substr(starts_with(value, "SIG") ? 3 : 0);
    return value.empty() || after_integer(value) == "" ||
           is_word(name,
                   "hup int quit ill trap abrt bus fpe kill usr1 segv usr2 pipe alrm term stkflt chld cont "
                   "stop tstp ttin ttou urg xcpu xfsz vtalrm prof winch io pwr sys");
}

struct PlainSyntax {
    const char *kind;
    const char *description;
    /// The words that it takes besides, in any letter case.
    const char *words;
    bool (*takes)(const std::string &);
};

constexpr const char *yes_or_no = "y yes 1 n no 0";

constexpr std::array plain_syntaxes = {
    PlainSyntax{"int", "a whole number", "", is_integer},
    PlainSyntax{"uint", "a whole number", "inf", is_integer},
    PlainSyntax{"ulong", "a whole number", "", is_integer},
    PlainSyntax{"bitmask", "a number of bits", "", is_integer},
    PlainSyntax{"ulunits", "a whole number, inf or auto", "inf auto", is_integer},
    PlainSyntax{"double", "a number", "",
                [](const std::string &value) { return after_real(value).has_value(); }},
    PlainSyntax{"pos_double", "a number above 0, or auto", "auto",
                [](const std::string &value) { return strtod(value.c_str(), nullptr) > 0; }},
    PlainSyntax{"hex", "a number such as 0x7fff, or auto", "auto",
                [](const std::string &value) {
                    return matches("0[xX]*", value) && after_integer(value.substr(2), 16);
                }},
    PlainSyntax{"memunits", "a size such as 8k, inf or auto", "inf auto",
                [](const std::string &value) { return bytes_in(value).has_value(); }},
    PlainSyntax{"time", "a time such as 20ms", "", is_time},
    PlainSyntax{"time_units", "a time such as 20ms, inf or auto", "",
                [](const std::string &value) { return value == "auto" || is_time(value); }},
    PlainSyntax{"bw", "a bandwidth such as 5000MBs, or auto", "", is_bandwidth},
    PlainSyntax{"bw_spec", "NAME:BANDWIDTH", "",
                [](const std::string &value) {
                    return contains(value, ":") && is_bandwidth(value.substr(value.find(':') + 1));
                }},
    PlainSyntax{"signo", "a signal's name or number", "", is_signal},
    PlainSyntax{"range_spec", "a number, or a range such as 1-4", "",
                [](const std::string &value) {
                    return is_integer(value.substr(0, value.find('-'))) &&
                           is_integer(value.substr(value.find('-') + 1));
                }},
};

std::optional<std::string> expected_of_switch(const std::string &value, const std::string &kind, int minor)
{
    const bool takes_try = starts_with(kind, "ternary") || kind == "on_off_auto";
    const bool takes_auto = ends_with(kind, "_auto");
    // A plain switch takes these two from 1.15, and only in small letters.
    const bool is_on_or_off = starts_with(kind, "on_off") ? is_word(value, "on off")
                                                          : minor >= 15 && (value == "on" || value == "off");
    if (is_word(value, yes_or_no) || is_on_or_off || (takes_try && is_word(value, "try maybe")) ||
        (takes_auto && is_word(value, "auto"))) {
        return std::nullopt;
    }
    return takes_auto ? "y, n, try or auto" : takes_try ? "y, n or try" : "y or n";
}

std::optional<std::string> expected_of_choice(const std::string &value, const Syntax &syntax)
{
    const auto is_choice = [&](const std::string &word) {
        return has(split(lower(join(syntax.words, ",")), ','), lower(word));
    };
    const Strings chosen = syntax.kind == "bitmap" ? items_of(value) : Strings{value};
    const bool takes_number = syntax.kind == "uint_enum";
    if (syntax.words.empty() || all_of(chosen, is_choice) || (takes_number && is_integer(value))) {
        return std::nullopt;
    }
    return (takes_number ? "a whole number, or one of " : "one of ") + join(syntax.words, ", ");
}

/// A key gets its last value, or else the last item that has no key, even an empty one.
std::optional<std::string> expected_of_pairs(const std::string &value, const Syntax &syntax, int minor)
{
    const std::string shape =
        "a value for each of " + join(syntax.words, ", ") + ", as KEY:VALUE, or one for all";
    std::map<std::string, std::string> by_key;
    std::optional<std::string> for_the_rest;
    for (const std::string &item : split(value, ',')) {
        const size_t colon = item.find(':');
        if (colon == std::string::npos) {
            for_the_rest = item;
        } else if (has(syntax.words, item.substr(0, colon))) {
            by_key[item.substr(0, colon)] = item.substr(colon + 1);
        } else {
            return shape;
        }
    }
    for (const std::string &key : syntax.words) {
        const auto given = by_key.count(key) != 0 ? by_key.at(key) : for_the_rest;
        if (auto expected = given ? expected_instead_of(*given, syntax.item.front(), minor) : shape) {
            return expected;
        }
    }
    return std::nullopt;
}

std::optional<std::string> expected_of_list(const std::string &value, const Syntax &syntax, int minor)
{
    const bool may_exclude = starts_with(syntax.kind, "allow_list");
    const std::string list = value.substr(may_exclude && starts_with(value, "^") ? 1 : 0);
    // From 1.22 an empty item counts too, unless it is the last.
    Strings items = minor >= 22 ? split(list, ',') : items_of(list);
    if (!items.empty() && items.back().empty()) {
        items.pop_back();
    }
    if (may_exclude && !items.empty() && items.front() == "all") {
        return items.size() == 1 ? std::nullopt : std::optional("all alone, or a list without it");
    }
    for (const std::string &item : items) {
        if (const auto expected = expected_instead_of(item, syntax.item.front(), minor)) {
            return "a list of which each item is " + *expected;
        }
    }
    return std::nullopt;
}

} // namespace

Strings items_of(const std::string &list)
{
    Strings items = split(list, ',');
    items.erase(std::remove(items.begin(), items.end(), ""), items.end());
    return items;
}

std::optional<std::string> expected_instead_of(const std::string &value, const Syntax &syntax, int minor)
{
    const std::string &kind = syntax.kind;
    for (const PlainSyntax &plain : plain_syntaxes) {
        if (kind == plain.kind && !is_word(value, plain.words) && !plain.takes(value)) {
            return plain.description;
        }
    }
    if (kind == "bool" || starts_with(kind, "ternary") || starts_with(kind, "on_off")) {
        return expected_of_switch(value, kind, minor);
    }
    if (syntax.item.empty()) {
        return expected_of_choice(value, syntax);
    }
    return kind == "key_value" ? expected_of_pairs(value, syntax, minor)
                               : expected_of_list(value, syntax, minor);
}

} // namespace ucxkit::audit
