#pragma once

#include "base/text.h"

#include <functional>
#include <map>

namespace audit {

/// How each report of doctor --json starts and ends. Neither text can stand anywhere else in one.
constexpr std::string_view report_start = "{\"host\":";
constexpr std::string_view report_end = "\"schema\":1}";

/// Undoes what a launcher does to the output of many processes: it puts a label before each line,
/// and cuts long lines into pieces, between which those of other processes may come.
class Unlabeller {
public:
    /// Gets a label, which is "" if there is none, and one whole line of that process.
    using Receiver = std::function<void(const std::string &, std::string_view)>;

    explicit Unlabeller(Receiver receiver) : receiver_(std::move(receiver)) {}

    /// Takes a line of the launcher's output.
    void add(std::string_view line);
    /// Hands over the reports that were never completed.
    void finish();

private:
    void add_piece(const std::string &label, std::string_view piece);

    Receiver receiver_;
    /// The start of a report, by its label.
    std::map<std::string, std::string> pending_;
};

} // namespace audit
