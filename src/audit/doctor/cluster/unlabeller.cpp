#include "doctor/cluster/unlabeller.h"

#include "common/error.h"

namespace ucxkit::audit {
namespace {

constexpr size_t npos = std::string_view::npos;

struct Label {
    std::string name;
    /// Where it starts, and where the text after it does.
    size_t start = npos;
    size_t end = npos;
};

/// Open MPI's "[JOB,RANK]<stdout>:", which may stand in mid-line. From version 5 a space follows.
Label find_tag(std::string_view line, size_t from)
{
    for (size_t mark = line.find("]<std", from); mark != npos; mark = line.find("]<std", mark + 1)) {
        // A tag holds no other mark, so no part of the line is searched twice.
        const size_t offset = line.substr(from, mark - from).rfind('[');
        const std::string_view stream = line.substr(mark + 1, 9);
        if (offset != npos && (stream == "<stdout>:" || stream == "<stderr>:")) {
            const size_t start = from + offset;
            const std::string_view inside = line.substr(start + 1, mark - start - 1);
            return {std::string(inside.substr(inside.rfind(',') + 1)), start, mark + 1 + stream.size()};
        }
        from = mark;
    }
    return {};
}

/// "[RANK] " of MPICH, "RANK: " of srun, or "HOST: " of clush and pdsh.
Label find_prefix(std::string_view line)
{
    const size_t start = line.find_first_not_of(' ');
    const size_t space = line.find(' ', start);
    if (space == npos) {
        return {};
    }
    const std::string word(line.substr(start, space - start));
    const auto is_of_name = [](char c) { return is_identifier(c) || c == '.' || c == '-'; };
    if (matches("\\[[0-9]*\\]", word)) {
        return {word.substr(1, word.size() - 2), 0, space + 1};
    }
    if (word.size() > 1 && word.back() == ':' && std::all_of(word.begin(), word.end() - 1, is_of_name)) {
        return {word.substr(0, word.size() - 1), 0, space + 1};
    }
    return {};
}

} // namespace

void refuse_input(const std::string &excess)
{
    throw InputError("nodes",
                     "the input has " + excess +
                         "; give it only the output of doctor --json, from one process on each node");
}

void Unlabeller::add(std::string_view line)
{
    Label label = find_tag(line, 0);
    if (label.start == npos) {
        label = find_prefix(line);
        return add_piece(label.name, line.substr(label.start == npos ? 0 : label.end), true);
    }
    add_piece("", line.substr(0, label.start), false);
    while (label.start != npos) {
        const Label next = find_tag(line, label.end);
        add_piece(label.name, line.substr(label.end, next.start - label.end), next.start == npos);
        label = next;
    }
}

void Unlabeller::add_piece(const std::string &label, std::string_view piece, bool ends_line)
{
    const std::string_view text = trim(piece);
    const auto found = pending_.find(label);
    const bool is_pending = found != pending_.end();
    const bool is_indented = is_pending && found->second.margin;
    const size_t column = piece.find_first_not_of(" \t");
    const bool is_at_margin = is_indented && !found->second.is_in_mid_line && column <= found->second.margin;
    const bool starts_indented = text == "{" && (!is_pending || is_at_margin);
    const bool starts_report = starts_with(text, report_start);
    if (is_pending && (starts_report || starts_indented)) {
        hand_over(label);
        add_piece(label, piece, ends_line);
    } else if (starts_indented) {
        pending_[label].margin = column;
        extend(label, text, ends_line);
    } else if (is_at_margin && starts_with(text, "}")) {
        // A comma follows if the reports stand in an array. The space tells this end from that of mixed
        // pieces.
        extend(label, " }", ends_line);
        hand_over(label);
    } else if (is_pending) {
        extend(label, piece, ends_line);
        if (!is_indented && ends_with(text, "}") && ends_with(trim(found->second.text), report_end)) {
            hand_over(label);
        }
    } else if (starts_report && !ends_with(text, report_end) && !label.empty()) {
        extend(label, piece.substr(piece.find('{')), ends_line);
    } else if (!text.empty() && text != "[" && text != "]") {
        receiver_(label, text);
    }
}

void Unlabeller::extend(const std::string &label, std::string_view piece, bool ends_line)
{
    Pending &pending = pending_[label];
    pending_bytes_ += piece.size() + (pending.text.empty() ? label.size() + bytes_of_overhead : 0);
    pending.text += piece;
    pending.is_in_mid_line = !ends_line && (pending.is_in_mid_line || !piece.empty());
    if (pending.text.size() > longest_report) {
        refuse_input("a report of more than 16 MiB");
    }
    if (pending_bytes_ > most_kept_bytes) {
        refuse_input("more than 256 MiB of unfinished reports");
    }
}

void Unlabeller::hand_over(const std::string &label)
{
    const auto pending = pending_.extract(label);
    const std::string &text = pending.mapped().text;
    pending_bytes_ -= text.size() + label.size() + bytes_of_overhead;
    receiver_(label, trim(text));
}

void Unlabeller::finish()
{
    while (!pending_.empty()) {
        hand_over(std::string(pending_.begin()->first));
    }
}

} // namespace ucxkit::audit
