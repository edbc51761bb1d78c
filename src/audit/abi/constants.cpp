#include "abi/constants.h"

#include <array>
#include <bitset>
#include <fmt/format.h>

namespace audit::abi {
namespace {

struct NotConstant {};

struct Operator {
    std::string_view text;
    int precedence;
    uint64_t (*apply)(uint64_t, uint64_t);
};

constexpr std::array operators = {
    Operator{"|", 1, [](uint64_t a, uint64_t b) { return a | b; }},
    Operator{"^", 2, [](uint64_t a, uint64_t b) { return a ^ b; }},
    Operator{"&", 3, [](uint64_t a, uint64_t b) { return a & b; }},
    Operator{"<<", 4, [](uint64_t a, uint64_t b) { return b < 64 ? a << b : 0; }},
    Operator{">>", 4, [](uint64_t a, uint64_t b) { return b < 64 ? a >> b : 0; }},
    Operator{"+", 5, [](uint64_t a, uint64_t b) { return a + b; }},
    Operator{"-", 5, [](uint64_t a, uint64_t b) { return a - b; }},
    Operator{"*", 6, [](uint64_t a, uint64_t b) { return a * b; }},
    Operator{"/", 6, [](uint64_t a, uint64_t b) { return b != 0 ? a / b : 0; }},
};

bool is_integer_type(const std::string &word)
{
    return has(Strings{"unsigned", "signed", "long", "int", "short", "char"}, word) ||
           (ends_with(word, "_t") && std::all_of(word.begin(), word.end(), is_identifier));
}

/// A narrow type drops the high bits, and a signed one then fills them with its sign.
uint64_t convert(uint64_t value, const Strings &type)
{
    const std::string name = join(type, " ");
    const int bits = contains(name, "char") || contains(name, "int8_t")     ? 8
                     : contains(name, "short") || contains(name, "int16_t") ? 16
                     : contains(name, "int32_t")                            ? 32
                     : contains(name, "long") || ends_with(name, "_t")      ? 64
                                                                            : 32;
    const int spare = 64 - bits;
    const bool is_unsigned = contains(name, "unsigned") || contains(name, "uint");
    return is_unsigned ? value << spare >> spare
                       : static_cast<uint64_t>(static_cast<int64_t>(value << spare) >> spare);
}

class Parser {
public:
    Parser(std::string_view text, const std::map<std::string, uint64_t> &known)
        : rest_(trim(text)), known_(known)
    {
    }

    uint64_t whole()
    {
        const uint64_t value = expression(0);
        require(rest_.empty());
        return value;
    }

private:
    static void require(bool condition)
    {
        if (!condition) {
            throw NotConstant();
        }
    }

    bool take(std::string_view token)
    {
        const bool is_next = starts_with(rest_, token);
        rest_ = trim(rest_.substr(is_next ? token.size() : 0));
        return is_next;
    }

    uint64_t expression(int weakest)
    {
        uint64_t value = operand();
        for (;;) {
            const auto *next = std::find_if(operators.begin(), operators.end(), [&](const Operator &each) {
                return each.precedence > weakest && starts_with(rest_, each.text);
            });
            if (next == operators.end()) {
                return value;
            }
            take(next->text);
            value = next->apply(value, expression(next->precedence));
        }
    }

    /// Returns the words of the type, or none if no cast is next.
    Strings take_cast()
    {
        const std::string_view cast = rest_.substr(0, rest_.find(')'));
        const Strings type = starts_with(cast, "(") ? words(cast.substr(1)) : Strings();
        const bool is_cast = !type.empty() && std::all_of(type.begin(), type.end(), is_integer_type);
        return is_cast && take(cast) && take(")") ? type : Strings();
    }

    uint64_t operand()
    {
        constexpr int max_operands = 200;
        require(++operands_ < max_operands);
        if (const Strings type = take_cast(); !type.empty()) {
            return convert(operand(), type);
        }
        if (take("+")) {
            return operand();
        }
        if (take("-")) {
            return -operand();
        }
        if (take("~")) {
            return ~operand();
        }
        if (take("(")) {
            const uint64_t value = expression(0);
            require(take(")"));
            return value;
        }
        const std::string word(rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), is_identifier));
        require(!word.empty() && take(word));
        if (word == "UCS_BIT") {
            return uint64_t{1} << operand() % 64;
        }
        if (known_.count(word) != 0) {
            return known_.at(word);
        }
        const bool is_binary = starts_with(lower(word), "0b");
        char *end = nullptr;
        const uint64_t value = strtoull(word.c_str() + (is_binary ? 2 : 0), &end, is_binary ? 2 : 0);
        require(is_digit(word[0]) && lower(end).find_first_not_of("ul") == std::string::npos);
        return value;
    }

    std::string_view rest_;
    const std::map<std::string, uint64_t> &known_;
    int operands_ = 0;
};

} // namespace

std::optional<uint64_t> evaluate(std::string_view expression, const std::map<std::string, uint64_t> &known)
{
    try {
        return Parser(expression, known).whole();
    } catch (const NotConstant &) {
        return std::nullopt;
    }
}

std::string spell_constant(uint64_t value)
{
    return std::bitset<64>(value).count() == 1 ? fmt::format("bit {}", __builtin_ctzll(value))
                                               : fmt::format("{:#x}", value);
}

} // namespace audit::abi
