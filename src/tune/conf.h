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
/// The thresholds that nobody has edited. Those for another processor than the library's are left out.
std::vector<Entry> threshold_entries(const std::string &text, const Library &library);
/// The number of the last line that sets the variable, and is in no entry; or 0.
size_t line_of_users_own(const std::string &text, const std::string &name);

/// Withholds a proposal that would override one of these entries, and those that were measured on top of it.
void yield_to_edits(std::vector<Proposal> &proposals, const std::vector<Entry> &edited,
                    const Library &library);

/// The text with the proposals that are not withheld at its end, where they win.
/// Each replaces the unedited entry for that setting and processor. All else is kept.
std::string with_proposals(std::string text, const std::vector<Proposal> &proposals, const Library &library,
                           const std::string &date);

} // namespace ucxkit::tune
