#include "doctor/cluster/census.h"

namespace ucxkit::audit {
namespace {

constexpr const char *digits = "0123456789";
constexpr size_t most_digits = 18;

/// Shorter ones come first, so that 9 is before 10.
using Numbers = std::set<std::pair<size_t, std::string>>;

/// Whether `next` is one more, and written with the same padding.
bool follows(const std::string &number, const std::string &next)
{
    std::string expected = std::to_string(std::stoull(number) + 1);
    expected.insert(0, number.size() - std::min(number.size(), expected.size()), '0');
    return next == expected;
}

std::string ranges_of(const Numbers &numbers)
{
    Strings ranges;
    std::string first;
    std::string last;
    for (const auto &[length, number] : numbers) {
        if (!ranges.empty() && follows(last, number)) {
            ranges.back() = first + "-" + number;
        } else {
            ranges.push_back(first = number);
        }
        last = number;
    }
    return numbers.size() == 1 ? last : "[" + join(ranges, ",") + "]";
}

} // namespace

std::string host_list(const HostNames &names)
{
    // By what stands before and after the last number of the name's first part.
    std::map<std::pair<std::string, std::string>, Numbers> families;
    HostNames parts;
    for (const std::string &name : names) {
        const bool is_qualified = !contains(name, " ") && !matches("[0-9]*", name);
        const size_t end = name.find_last_of(digits, is_qualified ? name.find('.') : std::string::npos) + 1;
        const size_t start = end == 0 ? 0 : name.find_last_not_of(digits, end - 1) + 1;
        if (end == 0 || end - start > most_digits) {
            parts.insert(name);
        } else {
            families[{name.substr(0, start), name.substr(end)}].emplace(end - start,
                                                                        name.substr(start, end - start));
        }
    }
    for (const auto &[around, numbers] : families) {
        parts.insert(around.first + ranges_of(numbers) + around.second);
    }
    return join({parts.begin(), parts.end()}, ",");
}

} // namespace ucxkit::audit
