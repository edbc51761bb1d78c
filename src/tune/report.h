#pragma once

#include "tune/conf.h"
#include "tune/job/job_meter.h"

namespace ucxkit::tune {

struct Report {
    Library library;
    std::set<int> cores;
    /// It has no command if the node was tuned.
    Job job;
    Outcome outcome;
    /// The ucx.conf that was written; or "".
    std::string output;
    /// The harmful entries that were taken out of it, and the edited ones that stay.
    std::vector<Entry> removed;
    std::vector<Entry> kept;
};

/// This part of the text comes before the measuring, which may fail or be interrupted.
std::string removals_as_text(const Report &report);
std::string as_text(const Report &report);
std::string as_json(const Report &report);
/// An SVG picture of the times by size, before and after.
std::string as_chart(const Report &report);

} // namespace ucxkit::tune
