// The layouts are those of the installed header ucs/config/parser.h, counted in words.
#include "facts/vocabulary.h"

#include "elf/data.h"

namespace ucxkit::audit {
namespace {

using Place = Data::Place;

constexpr std::string_view parser_prefix = "ucs_config_sscanf_";
/// More than any of UCX's tables has. It ends the walk through a damaged one.
constexpr int most_entries = 1000;
constexpr int deepest_nesting = 6;

bool is_variable_name(std::optional<std::string_view> text)
{
    return text && text->find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == std::string_view::npos;
}

/// The strings up to a null pointer, of which one stands every `stride` words.
Strings strings_from(Place first, int64_t stride = 1)
{
    Strings strings;
    for (Place at = first; at.text() && strings.size() < most_entries; at = at[stride]) {
        strings.emplace_back(*at.text());
    }
    return strings;
}

class VariableReader {
public:
    /// A parser gained a sixth function in 1.17.
    VariableReader(const Binary &ucs, Vocabulary &vocabulary)
        : parser_words_(ucs.exports.count("ucs_config_doc_nop") != 0 ? 7 : 6), vocabulary_(vocabulary)
    {
    }

    /// A registered table is its title, its prefix or null, its fields, and the size of the structure that
    /// they fill.
    void read_if_table(Place place, const std::string &library)
    {
        const Place fields = place[2].target();
        if (place[3].number().value_or(0) == 0 || !is_field(fields) || !place.text()) {
            return;
        }
        if (place[1].number() == 0 || is_variable_name(place[1].text())) {
            read_fields(fields, std::string(place[1].text().value_or("")), library, true, 0);
        }
    }

private:
    /// A field is its name, its default, its description, its offset and its parser.
    static constexpr int64_t offset_word = 3;
    static constexpr int64_t parser_word = 4;

    static std::string kind_of(Place parser)
    {
        const std::string_view name = parser.symbol();
        return std::string(starts_with(name, parser_prefix) ? name.substr(parser_prefix.size()) : "");
    }

    static bool is_field(Place field)
    {
        const bool is_deprecated = field[offset_word].number() == UINT64_MAX;
        return field && (is_deprecated || !kind_of(field[parser_word]).empty()) &&
               is_variable_name(field.text());
    }

    Place argument_of(Place parser) const { return parser[parser_words_ - 1].target(); }

    Syntax syntax_of(Place parser, int depth) const
    {
        Syntax syntax{kind_of(parser), {}, {}};
        const Place argument = argument_of(parser);
        if (syntax.kind == "enum" || syntax.kind == "uint_enum" || syntax.kind == "bitmap") {
            syntax.words = strings_from(argument);
        } else if (syntax.kind == "key_value" && depth < deepest_nesting) {
            // The parser of the values, and then the keys, each with a description and an offset.
            syntax.item = {syntax_of(argument, depth + 1)};
            syntax.words = strings_from(argument[parser_words_].target(), 3);
        } else if ((syntax.kind == "array" || starts_with(syntax.kind, "allow_list")) &&
                   depth < deepest_nesting) {
            // The size of an item, and then its parser.
            syntax.item = {syntax_of(argument[1], depth + 1)};
        }
        return syntax;
    }

    /// The fields of an inner table answer to its own prefix, and to that of each table around it.
    void read_fields(Place first, const std::string &prefix, const std::string &library,
                     bool with_own_prefixes, int depth)
    {
        int count = 0;
        for (Place field = first; is_field(field) && count++ < most_entries;
             field = field[parser_word + parser_words_]) {
            const std::string name(field.text().value_or(""));
            const Place parser = field[parser_word];
            if (kind_of(parser) != "table") {
                vocabulary_.variables.emplace(
                    "UCX_" + prefix + name,
                    Variable{syntax_of(parser, 0), library, std::string(field[1].text().value_or(""))});
            } else if (depth < deepest_nesting) {
                if (with_own_prefixes) {
                    read_fields(argument_of(parser), name, library, true, depth + 1);
                }
                read_fields(argument_of(parser), prefix, library, false, depth + 1);
            }
        }
    }

    int64_t parser_words_;
    Vocabulary &vocabulary_;
};

/// Each row of libucp's table is an alias and its members. Those of sm and shm are neighbours,
/// which shows where the table is and how long a row is.
std::map<std::string, Strings> read_aliases(const std::vector<Place> &words)
{
    constexpr int64_t longest_row = 32;
    const auto is_row = [](Place row) {
        return row.text().has_value() && row[1].text().has_value() && row[-1].number() == 0;
    };
    std::map<std::string, Strings> aliases;
    for (const Place word : words) {
        for (int64_t length = 2; word.text() == "sm" && length < longest_row; length++) {
            if (word[length].text() != "shm" || !is_row(word[length])) {
                continue;
            }
            // mm is the first, and may follow anything.
            for (Place row = word[-length].text() == "mm" ? word[-length] : word; row.text() && row[1].text();
                 row = row[length]) {
                aliases[std::string(row.text().value_or(""))] = strings_from(row[1]);
            }
            return aliases;
        }
    }
    return aliases;
}

} // namespace

const Variable *Vocabulary::find(const std::string &name) const
{
    const auto found = variables.lower_bound(name);
    return found == variables.end() || found->first != name ? nullptr : &found->second;
}

Vocabulary read_vocabulary(const Libraries &libraries)
{
    const Data data(transformed(libraries, [](const auto &library) { return library.second; }));
    Vocabulary vocabulary;
    VariableReader reader(*libraries.at("ucs"), vocabulary);
    for (const auto &[stem, binary] : libraries) {
        const std::vector<Place> words = data.words_of(*binary);
        for (const Place word : words) {
            reader.read_if_table(word, stem);
        }
        if (stem == "ucp") {
            vocabulary.aliases = read_aliases(words);
        }
    }
    return vocabulary;
}

} // namespace ucxkit::audit
