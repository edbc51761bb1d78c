#pragma once

#include "common/tuned_entries.h"
#include "tune/search.h"

namespace ucxkit::tune {

using tuned::Entry;

/// The text of a ucx.conf without these of its entries. All else is kept, and means the same.
std::string without_entries(const std::string &text, const std::vector<Entry> &entries);

/// The entries of any processor that can harm another program, and that nobody has edited.
std::vector<Entry> harmful_entries(const std::string &text);
std::vector<Entry> edited_entries(const std::string &text);

/// Withholds a proposal that would override one of these entries, and those that were measured on top of it.
void yield_to_edits(std::vector<Proposal> &proposals, const std::vector<Entry> &edited,
                    const Library &library);

/// The text with the proposals that are not withheld at its end, where they win.
/// Each replaces the unedited entry for that setting and processor. All else is kept.
std::string with_proposals(std::string text, const std::vector<Proposal> &proposals, const Library &library,
                           const std::string &date);

} // namespace ucxkit::tune
