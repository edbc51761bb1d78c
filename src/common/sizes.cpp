#include "common/sizes.h"

#include "common/text.h"

#include <array>

namespace ucxkit {

std::optional<uint64_t> bytes_in(const std::string &size)
{
    char *end = nullptr;
    const uint64_t number = strtoull(size.c_str(), &end, 10);
    const std::string unit = lower(end).substr(0, 2);
    if (end == size.c_str() || !(unit.empty() || matches("[bkmgt]", unit) || matches("[bkmgt]b", unit))) {
        return std::nullopt;
    }
    const size_t power = unit.empty() ? 0 : std::string_view("bkmgt").find(unit.front());
    return number << (10 * power);
}

std::string size_as_setting(uint64_t bytes)
{
    size_t power = 0;
    for (; power < 3 && bytes >= 1024 && bytes % 1024 == 0; power++) {
        bytes /= 1024;
    }
    return std::to_string(bytes) + std::array{"", "K", "M", "G"}.at(power);
}

std::string size_in_words(uint64_t bytes, const char *smallest_unit)
{
    size_t power = 0;
    for (; power < 3 && bytes >= 1024 && (bytes % 1024 == 0 || bytes >= 10240); power++) {
        bytes /= 1024;
    }
    return std::to_string(bytes) + " " + std::array{smallest_unit, "KiB", "MiB", "GiB"}.at(power);
}

} // namespace ucxkit
