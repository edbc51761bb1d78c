#pragma once

#include "search.h"

namespace tune {

struct Report {
    Library library;
    std::set<int> cores;
    Outcome outcome;
    /// The ucx.conf that the proposals went to; or "".
    std::string output;
};

std::string as_text(const Report &report);
std::string as_json(const Report &report);
/// An SVG picture of the times by size, before and after.
std::string as_chart(const Report &report);

} // namespace tune
