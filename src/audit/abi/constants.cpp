#include "abi/extract.h"

#include <array>
#include <bitset>
#include <fmt/format.h>

namespace ucxkit::audit::abi {
namespace {

struct NotConstant {};

void require(bool condition)
{
    if (!condition) {
        throw NotConstant();
    }
}

/// The type counts: 1 << 31 is a negative int, and so sets 33 bits of a 64-bit mask.
struct Number {
    uint64_t value;
    int bits;
    bool is_unsigned;

    /// A narrow type drops the high bits, and a signed one then fills them with its sign.
    Number with(uint64_t wide) const
    {
        const int spare = 64 - bits;
        return {is_unsigned ? wide << spare >> spare
                            : static_cast<uint64_t>(static_cast<int64_t>(wide << spare) >> spare),
                bits, is_unsigned};
    }
};

constexpr Number int_type{0, 32, false};
constexpr Number unsigned_type{0, 32, true};
constexpr Number long_type{0, 64, false};
constexpr Number unsigned_long_type{0, 64, true};

/// C's usual arithmetic conversions.
Number common_type(const Number &a, const Number &b)
{
    return a.bits > b.bits || (a.bits == b.bits && a.is_unsigned) ? a : b;
}

/// `value` in the first of `types` that holds it.
Number in_first_fitting(uint64_t value, const std::vector<Number> &types)
{
    for (const Number &type : types) {
        if (type.with(value).value == value) {
            return type.with(value);
        }
    }
    return unsigned_long_type.with(value);
}

struct Operator {
    std::string_view text;
    int precedence;
    uint64_t (*apply)(uint64_t, uint64_t);
};

constexpr int shift_precedence = 4;

constexpr std::array operators = {
    Operator{"|", 1, [](uint64_t a, uint64_t b) { return a | b; }},
    Operator{"^", 2, [](uint64_t a, uint64_t b) { return a ^ b; }},
    Operator{"&", 3, [](uint64_t a, uint64_t b) { return a & b; }},
    Operator{"<<", shift_precedence, [](uint64_t a, uint64_t b) { return b < 64 ? a << b : 0; }},
    Operator{">>", shift_precedence, [](uint64_t a, uint64_t b) { return b < 64 ? a >> b : 0; }},
    Operator{"+", 5, [](uint64_t a, uint64_t b) { return a + b; }},
    Operator{"-", 5, [](uint64_t a, uint64_t b) { return a - b; }},
    Operator{"*", 6, [](uint64_t a, uint64_t b) { return a * b; }},
    Operator{"/", 6, [](uint64_t a, uint64_t b) { return b != 0 ? a / b : 0; }},
};

bool is_integer_type(const std::string &word)
{
    return has(Strings{"unsigned", "signed", "long", "int", "short", "char"}, word) ||
           (ends_with(word, "_t") && all_of(word, is_identifier));
}

Number convert(uint64_t value, const Strings &type)
{
    const std::string name = join(type, " ");
    const int bits = contains(name, "char") || contains(name, "int8_t")     ? 8
                     : contains(name, "short") || contains(name, "int16_t") ? 16
                     : contains(name, "int32_t")                            ? 32
                     : contains(name, "long") || ends_with(name, "_t")      ? 64
                                                                            : 32;
    const bool is_unsigned = contains(name, "unsigned") || contains(name, "uint") || name == "size_t";
    const Number converted = Number{0, bits, is_unsigned}.with(value);
    return bits < int_type.bits ? int_type.with(converted.value) : converted;
}

Number read_literal(const std::string &word)
{
    const bool is_binary = starts_with(lower(word), "0b");
    char *end = nullptr;
    const uint64_t value = strtoull(word.c_str() + (is_binary ? 2 : 0), &end, is_binary ? 2 : 0);
    const std::string suffix = lower(end);
    require(is_digit(word[0]) && suffix.find_first_not_of("ul") == std::string::npos);
    std::vector<Number> types;
    for (const Number &type : {int_type, unsigned_type, long_type, unsigned_long_type}) {
        // Without a suffix, only a decimal number is sure to be signed.
        const bool sign_suits =
            contains(suffix, "u") ? type.is_unsigned : !type.is_unsigned || word[0] == '0';
        if (sign_suits && (type.bits == 64 || !contains(suffix, "l"))) {
            types.push_back(type);
        }
    }
    return in_first_fitting(value, types);
}

class Parser {
public:
    Parser(std::string_view text, const std::map<std::string, uint64_t> &known)
        : rest_(trim(text)), known_(known)
    {
    }

    uint64_t whole()
    {
        const Number number = expression(0);
        require(rest_.empty());
        return number.value;
    }

private:
    bool take(std::string_view token)
    {
        const bool is_next = starts_with(rest_, token);
        rest_ = trim(rest_.substr(is_next ? token.size() : 0));
        return is_next;
    }

    Number expression(int weakest)
    {
        Number left = operand();
        for (;;) {
            const auto *next = find_first(operators, [&](const Operator &each) {
                return each.precedence > weakest && starts_with(rest_, each.text);
            });
            if (next == nullptr) {
                return left;
            }
            take(next->text);
            const Number right = expression(next->precedence);
            const Number type = next->precedence == shift_precedence ? left : common_type(left, right);
            left = type.with(next->apply(type.with(left.value).value, type.with(right.value).value));
        }
    }

    /// Returns the words of the type, or none if no cast is next.
    Strings take_cast()
    {
        const std::string_view cast = rest_.substr(0, rest_.find(')'));
        const Strings type = starts_with(cast, "(") ? words(cast.substr(1)) : Strings();
        const bool is_cast = !type.empty() && all_of(type, is_integer_type);
        return is_cast && take(cast) && take(")") ? type : Strings();
    }

    Number operand()
    {
        constexpr int max_operands = 200;
        require(++operands_ < max_operands);
        if (const Strings type = take_cast(); !type.empty()) {
            return convert(operand().value, type);
        }
        if (take("+")) {
            return operand();
        }
        if (const bool negates = take("-"); negates || take("~")) {
            const Number number = operand();
            return number.with(negates ? -number.value : ~number.value);
        }
        if (take("(")) {
            const Number number = expression(0);
            require(take(")"));
            return number;
        }
        const std::string word(rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), is_identifier));
        require(!word.empty() && take(word));
        if (word == "UCS_BIT") {
            return unsigned_long_type.with(uint64_t{1} << operand().value % 64);
        }
        if (known_.count(word) != 0) {
            return in_first_fitting(known_.at(word), {int_type, unsigned_type});
        }
        return read_literal(word);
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

} // namespace ucxkit::audit::abi
