// Each switch leaves text in the libraries that the compiler drops when it is off.
#include "facts/facts.h"

namespace ucxkit::audit {
namespace {

Fact<std::string> find_value(const Libraries &libraries, const std::string &name)
{
    std::string lacking;
    std::string missing;
    for (const known::Evidence &row : known::switch_evidence) {
        if (row.name != name) {
            continue;
        }
        if (row.library.empty()) {
            return lacking.empty() ? Fact<std::string>{std::nullopt, missing}
                                   : Fact<std::string>{row.value, lacking};
        }
        const std::string file = "lib" + row.library;
        const Binary *library = value_or(libraries, row.library, nullptr);
        if (library == nullptr) {
            missing = missing.empty() ? file + " is missing" : missing;
        } else if (!row.import.empty() && !has(library->imports, row.import)) {
            lacking = lacking.empty() ? file + " does not import " + row.import : lacking;
        } else if (!library->holds(row.text)) {
            lacking = lacking.empty() ? file + " lacks \"" + row.text + "\"" : lacking;
        } else {
            return {row.value, file + " holds \"" + row.text + "\""};
        }
    }
    return {std::nullopt, "nothing is known to betray it"};
}

Fact<std::string> find_max_log_level(const Libraries &libraries)
{
    if (libraries.count("ucs") == 0) {
        return {std::nullopt, "libucs is missing"};
    }
    const Fact<std::string> level = find_value(libraries, "max_log_level");
    if (level.value != "warn") {
        return {level.value, level.evidence + ", and no message of a higher level"};
    }
    if (libraries.count("ucp") == 0) {
        return {std::nullopt, "libucp is missing"};
    }
    return {level.value, "no message above that level"};
}

/// The message that betrays a single thread is of the level debug up to 1.11, and diag since.
bool threading_shows(const std::string &log_level, const std::string &version)
{
    const bool below_debug = log_level == "diag" || log_level == "info";
    return log_level != "warn" && !(below_debug && minor_of(version) < 12);
}

} // namespace

Switches find_switches(const Libraries &libraries, const std::optional<std::string> &version)
{
    Switches switches;
    for (const auto &[name, member] : boolean_switches) {
        const Fact<std::string> found = find_value(libraries, name);
        switches.*member = {found.value ? std::optional(found.value == "on") : std::nullopt, found.evidence};
    }
    switches.max_log_level = find_max_log_level(libraries);
    if (switches.multi_thread.value == true &&
        !threading_shows(switches.max_log_level.value.value_or("debug"), version.value_or("1.99"))) {
        switches.multi_thread = {std::nullopt, "the message that would show it is compiled out"};
    }
    return switches;
}

} // namespace ucxkit::audit
