#pragma once

#include "search.h"

namespace tune {

/// The text of a ucx.conf, with the proposals that are not withheld at its end, where they win.
/// Each replaces what ucx-tune wrote earlier for that setting and processor. All else is kept.
std::string with_proposals(std::string text, const std::vector<Proposal> &proposals, const Library &library,
                           const std::string &date);

} // namespace tune
