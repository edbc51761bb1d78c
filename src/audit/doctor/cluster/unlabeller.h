#pragma once

#include "common/text.h"

#include <functional>
#include <map>
#include <optional>

namespace ucxkit::audit {

/// How each report of doctor --json starts and ends. Neither text can stand anywhere else in one.
constexpr std::string_view report_start = "{\"host\":";
constexpr std::string_view report_end = "\"schema\":1}";

/// A report has a few KiB. With these limits, an endless input ends in an error.
constexpr size_t longest_report = 16UL << 20U;
constexpr size_t most_kept_bytes = 256UL << 20U;
/// What it takes to keep a text, beyond its bytes.
constexpr size_t bytes_of_overhead = 200;

/// Ends the command. `excess` is what the input has, as in "a line of more than 16 MiB".
[[noreturn]] void refuse_input(const std::string &excess);

/// Undoes what a launcher does to the output of many processes: it puts a label before each line,
/// and cuts long lines into pieces, between which those of other processes may come.
/// It also joins the lines of a report that a tool such as jq has indented.
class Unlabeller {
public:
    /// Gets a label, which is "" if there is none, and one whole line or report of that process.
    using Receiver = std::function<void(const std::string &, std::string_view)>;

    explicit Unlabeller(Receiver receiver) : receiver_(std::move(receiver)) {}

    /// Takes a line of the launcher's output.
    void add(std::string_view line);
    /// Hands over the reports that were never completed.
    void finish();

private:
    struct Pending {
        std::string text;
        /// For an indented report, the column of its outer braces.
        std::optional<size_t> margin;
        bool is_in_mid_line = false;
    };

    void add_piece(const std::string &label, std::string_view piece, bool ends_line);
    void extend(const std::string &label, std::string_view piece, bool ends_line);
    void hand_over(const std::string &label);

    Receiver receiver_;
    /// The start of a report, by its label.
    std::map<std::string, Pending> pending_;
    size_t pending_bytes_ = 0;
};

} // namespace ucxkit::audit
