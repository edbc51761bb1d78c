#pragma once

#include "report/report.h"

#include <fmt/format.h>

/// What the parts of the text report share.
namespace ucxkit::audit {

enum class Colour { none = 0, dim = 2, red = 31, green = 32, yellow = 33 };

/// Every string from a file goes through this, which disarms it.
inline std::string paint(Style style, std::string_view plain, Colour colour = Colour::none)
{
    const bool painted = style.colour && colour != Colour::none;
    return painted ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(colour), printable(plain))
                   : printable(plain);
}

/// The severity, the message, and on a second line the remedy. `topic` may be empty.
std::string finding_as_text(const Finding &finding, const std::string &topic, Style style);

std::string diagnosis_as_text(const Diagnosis &diagnosis, Style style);
std::string groups_as_text(const std::vector<NodeGroup> &groups, Style style);
std::string pairs_as_text(const PairSummary &pairs, Style style);

} // namespace ucxkit::audit
