#include "tune/protocols.h"

#include "common/sizes.h"
#include "common/text.h"

namespace ucxkit::tune {

Protocols protocols_in(const std::string &log)
{
    Protocols protocols;
    std::string title;
    for (const std::string &line : lines_of(log)) {
        // As in "| 8249..262143 | multi-frag eager copy-in copy-out | sysv/memory |".
        const Strings cells = split(line, '|');
        if (cells.size() < 3) {
            continue;
        }
        const std::string range(trim(cells[1]));
        const Strings last = words(cells[cells.size() - 2]);
        if (contains(line, " ucp_") && !matches("[0-9]*", range)) {
            title = join(last, " ");
        } else if (cells.size() == 5 && matches("[0-9]*", range)) {
            const std::string row = join({title, range, std::string(trim(cells[2])), join(last, " ")}, "|");
            protocols.rows.insert(row);
            for (const std::string &word : last) {
                if (contains(word, "/") && !contains(word, "/memory")) {
                    protocols.devices[row] = word;
                }
            }
            if (contains(cells[2], "eager")) {
                const std::string end = range.substr(range.rfind('.') + 1);
                protocols.eager_limit =
                    std::max<size_t>(protocols.eager_limit, bytes_in(end).value_or(SIZE_MAX - 1) + 1);
            }
        }
    }
    return protocols;
}

std::string objection_to(const Protocols &before, const Protocols &after)
{
    if (after.eager_limit > std::max(before.eager_limit, largest_size)) {
        const std::string sizes =
            after.eager_limit == SIZE_MAX ? "any size" : "up to " + size_text(after.eager_limit);
        return "makes UCX buffer early messages of " + sizes + " whole";
    }
    for (const auto &[row, device] : after.devices) {
        if (before.rows.count(row) == 0) {
            return "moves traffic to or from " + device;
        }
    }
    return "";
}

} // namespace ucxkit::tune
