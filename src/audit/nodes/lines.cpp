#include "nodes/lines.h"

namespace audit {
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
        const size_t start = line.rfind('[', mark);
        const std::string_view stream = line.substr(mark + 1, 9);
        if (start != npos && start >= from && (stream == "<stdout>:" || stream == "<stderr>:")) {
            const std::string_view inside = line.substr(start + 1, mark - start - 1);
            return {std::string(inside.substr(inside.rfind(',') + 1)), start, mark + 1 + stream.size()};
        }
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

void Unlabeller::add(std::string_view line)
{
    Label label = find_tag(line, 0);
    if (label.start == npos) {
        label = find_prefix(line);
        return add_piece(label.name, line.substr(label.start == npos ? 0 : label.end));
    }
    add_piece("", line.substr(0, label.start));
    while (label.start != npos) {
        const Label next = find_tag(line, label.end);
        add_piece(label.name, line.substr(label.end, next.start - label.end));
        label = next;
    }
}

void Unlabeller::add_piece(const std::string &label, std::string_view piece)
{
    const std::string_view text = trim(piece);
    const bool starts_report = starts_with(text, report_start);
    auto pending = pending_.find(label);
    if (pending != pending_.end() && starts_report) {
        receiver_(label, pending->second);
        pending_.erase(pending);
        pending = pending_.end();
    }
    if (pending != pending_.end()) {
        if (ends_with(trim(pending->second += piece), report_end)) {
            receiver_(label, trim(pending->second));
            pending_.erase(pending);
        }
    } else if (starts_report && !ends_with(text, report_end) && !label.empty()) {
        pending_[label] = piece.substr(piece.find('{'));
    } else if (!text.empty()) {
        receiver_(label, text);
    }
}

void Unlabeller::finish()
{
    for (const auto &[label, text] : pending_) {
        receiver_(label, text);
    }
    pending_.clear();
}

} // namespace audit
