#include "probe/ucx_text.h"

#include "probe/library.h"

namespace ucxkit::probe {
namespace {

/// The gravest comes first.
constexpr std::array<std::string_view, 6> levels = {" UCX  FATAL ", " UCX  ERROR ", " UCX  WARN  ",
                                                    " UCX  DIAG  ", " UCX  INFO  ", " UCX  DEBUG "};
constexpr size_t error_level = 1;
constexpr size_t warning_level = 2;
constexpr size_t longest_complaint = 400;

struct LogLine {
    /// A place in `levels`.
    size_t level;
    /// As in "ib_md.c:1234".
    std::string source;
    std::string text;
};

/// Addresses differ in each run, and nodes groups the reports that agree.
std::string without_addresses(std::string_view text)
{
    Strings kept;
    for (const std::string &word : words(text.substr(0, longest_complaint))) {
        if (!matches("*0x[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f]*", word)) {
            kept.push_back(word);
        }
    }
    const std::string line = replace_all(join(kept, " "), "<no debug data>", "the peer");
    return line.substr(0, line.find_last_not_of('.') + 1);
}

std::optional<LogLine> read_log_line(const std::string &line)
{
    for (size_t level = 0; level < levels.size(); level++) {
        if (const size_t at = line.find(levels[level]); at != std::string::npos) {
            return LogLine{level, words("_ " + line.substr(0, at)).back(),
                           without_addresses(line.substr(at + levels[level].size()))};
        }
    }
    return std::nullopt;
}

/// The first of the gravest that pass.
template <typename Test> std::string gravest_in(std::string_view log, Test test)
{
    LogLine best{levels.size(), "", ""};
    for (const std::string &line : lines_of(log)) {
        const std::optional<LogLine> read = read_log_line(line);
        if (read && read->level < best.level && test(*read)) {
            best = *read;
        }
    }
    return best.text;
}

void add_name(Strings &names, const std::string &name)
{
    if (!has(names, name)) {
        names.push_back(name);
    }
}

bool is_title_for(const std::string &cell, Operation operation, bool is_for_gpu)
{
    const char *call = operation == Operation::tag   ? "ucp_tag_send* from"
                       : operation == Operation::put ? "ucp_put* from"
                                                     : "ucp_get* into";
    const bool is_all_host =
        contains(cell, " host memory") && (ends_with(cell, " host memory") || ends_with(cell, " host"));
    return contains(cell, call) && (is_for_gpu ? !contains(cell, " host") : is_all_host);
}

} // namespace

std::vector<Resource> resources_in(std::string_view context_description)
{
    std::vector<Resource> resources;
    // As in "#  resource 1  :  md 1  dev 1  flags a- ud_verbs/rxe0:1".
    for (const std::string &line : lines_of(context_description)) {
        const Strings parts = words(line);
        if (has(parts, "resource") && contains(parts.back(), "/")) {
            const size_t slash = parts.back().find('/');
            resources.push_back({parts.back().substr(0, slash), parts.back().substr(slash + 1),
                                 starts_with(parts[parts.size() - 2], "a")});
        }
    }
    return resources;
}

Strings Lanes::transports_for(Operation operation) const
{
    if (operation != Operation::tag) {
        return remote_memory.empty() ? messages : remote_memory;
    }
    Strings transports = messages;
    for (const std::string &name : large_messages) {
        add_name(transports, name);
    }
    return transports;
}

Lanes lanes_in(std::string_view endpoint_description)
{
    Lanes lanes;
    std::map<std::string, std::string> transport_by_number;
    for (const std::string &line : lines_of(endpoint_description)) {
        const Strings parts = words(line);
        if (parts.size() < 3) {
            continue;
        }
        const std::string number = parts[1].substr(std::min(parts[1].find('['), parts[1].size()));
        if (starts_with(parts[1], "lane[")) {
            // As in "#  lane[2]:  5:cma/memory.0 md[4] -> md[4]/cma/sysdev[255] rma_bw#0".
            const std::string resource = parts[2].substr(parts[2].find(':') + 1);
            const std::string transport = transport_by_number[number] =
                resource.substr(0, resource.find('/'));
            if (has(parts, "am") || has(parts, "tag_offload") || contains(line, " am_bw#")) {
                add_name(lanes.messages, transport);
            }
            if (has(parts, "rkey_ptr") || contains(line, " rma_bw#")) {
                add_name(lanes.large_messages, transport);
            }
            if (has(lanes.messages, transport) || has(lanes.large_messages, transport)) {
                const std::string device = resource.substr(resource.find('/') + 1);
                add_name(lanes.devices, device.substr(0, device.rfind('.')));
            }
            lanes.text += line;
        } else if (starts_with(parts[1], "put[")) {
            add_name(lanes.remote_memory, transport_by_number[number]);
        }
    }
    return lanes;
}

std::optional<Strings> transports_in_table(std::string_view text, Operation operation, bool is_for_gpu)
{
    Strings transports;
    bool is_in_table = false;
    for (const std::string &line : lines_of(text)) {
        const Strings cells = split(line, '|');
        if (cells.size() < 3) {
            continue;
        }
        const std::string last(trim(cells[cells.size() - 2]));
        if (is_title_for(last, operation, is_for_gpu)) {
            is_in_table = true;
            transports.clear();
        } else if (contains(cells[1], " cfg#")) {
            is_in_table = false;
        } else if (is_in_table && matches("[0-9]*", std::string(trim(cells[1])))) {
            // As in "| 256K..inf | zero-copy | 50% on rc_mlx5/mlx5_0:1 and 50% on rc_mlx5/mlx5_1:1 |".
            for (const std::string &word : words(last)) {
                if (contains(word, "/")) {
                    add_name(transports, word.substr(0, word.find('/')));
                }
            }
        }
    }
    return transports.empty() ? std::nullopt : std::optional(transports);
}

size_t count_errors_in(std::string_view log)
{
    size_t count = 0;
    for (size_t at = 0; (at = log.find(levels[error_level], at)) != std::string_view::npos; at++) {
        count++;
    }
    return count;
}

std::string complaint_in(std::string_view log)
{
    std::string complaint = gravest_in(log, [](const LogLine &line) { return line.level <= warning_level; });
    for (const std::string &line : complaint.empty() ? lines_of(log) : Strings()) {
        // Each line of UCX's starts with the time.
        if (!starts_with(line, "[")) {
            return without_addresses(replace_all(line, failure_mark, ""));
        }
    }
    return complaint;
}

std::string complaint_about(const Strings &subjects, std::string_view log)
{
    const Strings signs = {"fail", "not ",    "cannot",   "unable",     "no ",
                           "skip", "invalid", "disabled", "unsupported"};
    return gravest_in(log, [&](const LogLine &line) {
        const auto is_in_text = [&](const std::string &part) { return contains(lower(line.text), part); };
        const auto is_about = [&](const std::string &subject) {
            return contains(line.text, subject) || starts_with(line.source, subject);
        };
        return std::any_of(subjects.begin(), subjects.end(), is_about) && !is_in_text("assuming") &&
               (line.level <= warning_level || std::any_of(signs.begin(), signs.end(), is_in_text));
    });
}

} // namespace ucxkit::probe
