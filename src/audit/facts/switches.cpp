// Each switch leaves text in the libraries that the compiler drops when it is off.
#include "facts/facts.h"

namespace audit {
namespace {

struct Marker {
    const char *library;
    const char *text;
};

Fact<bool> find_marker(const Install &install, std::initializer_list<Marker> markers)
{
    Fact<bool> fact{std::nullopt, std::string("lib") + markers.begin()->library + " is missing"};
    for (const Marker &marker : markers) {
        const Binary *library = install.library(marker.library);
        if (library == nullptr) {
            continue;
        }
        const bool held = library->holds(marker.text);
        if (held || !fact.value) {
            fact = {held, std::string("lib") + marker.library + (held ? " holds \"" : " lacks \"") +
                              marker.text + "\""};
        }
        if (held) {
            break;
        }
    }
    return fact;
}

Fact<std::string> find_max_log_level(const Install &install)
{
    if (install.library("ucs") == nullptr) {
        return {std::nullopt, "libucs is missing"};
    }
    struct Level {
        const char *name;
        std::initializer_list<Marker> markers;
    };
    const std::initializer_list<Level> levels = {
        {"trace_poll", {{"ucs", "epoll_wait(event_fd=%d, num_events"}, {"ucs", "dispatch result: %d"}}},
        {"trace_func", {{"ucs", "%s(async=%p"}}},
        {"trace_async", {{"ucs", "calling async handler"}}},
        {"trace_data", {{"uct", "RX: AM_%s"}, {"uct", "PUT_SHORT"}}},
        {"trace_req", {{"ucp", "allocated request %p"}}},
        {"trace", {{"ucs", "detected huge page size"}}},
        {"debug", {{"ucs", "added async handler"}, {"ucs", "mpool %s: allocated chunk"}}},
        {"info", {{"ucp", "TM_MAX_BB_SIZE value"}}},
        {"diag", {{"ucp", "failed to open CM on"}}},
    };
    for (const Level &level : levels) {
        const Fact<bool> found = find_marker(install, level.markers);
        if (found.value.value_or(false)) {
            return {level.name, found.evidence + ", and no message of a higher level"};
        }
    }
    if (install.library("ucp") == nullptr) {
        return {std::nullopt, "libucp is missing"};
    }
    return {"warn", "no message above that level"};
}

/// A single-threaded build holds the message with which it turns a threaded worker down.
Fact<bool> find_multi_thread(const Install &install, const Fact<std::string> &log_level)
{
    Fact<bool> fact =
        find_marker(install, {{"ucp", "without multi-thread support"}, {"ucp", "forced single thread mode"}});
    if (!fact.value) {
        return fact;
    }
    // That message is "debug" up to 1.11 and "diag" since.
    const std::string level = log_level.value.value_or("debug");
    const bool old = minor_of(find_version(install).value.value_or("1.99")) < 12;
    if (!*fact.value && (level == "warn" || (old && (level == "diag" || level == "info")))) {
        return {std::nullopt, "the message that would tell is compiled out"};
    }
    fact.value = !*fact.value;
    return fact;
}

/// Newer release builds import the profiler too, but only a profiling one names its scopes.
Fact<bool> find_profiling(const Install &install)
{
    const Binary *ucp = install.library("ucp");
    if (ucp == nullptr) {
        return {std::nullopt, "libucp is missing"};
    }
    const bool imports = has(ucp->imports, "ucs_profile_record");
    const bool names_scopes = ucp->holds("eager_only_match") || ucp->holds("complete_imm_tag_recv");
    return {imports && names_scopes,
            imports && names_scopes ? "libucp records request events" : "libucp records no request events"};
}

} // namespace

Switches find_switches(const Install &install)
{
    Switches switches;
    switches.assertions = find_marker(install, {{"ucp", "signal.tid == "},
                                                {"ucs", "signal.tid == "},
                                                {"ucs", "*num_events <= ucs_sys_event_set_max_wait_events"}});
    switches.params_check =
        find_marker(install, {{"uct", "Invalid %s length"}, {"ucp", "feature flags %s were not set"}});
    switches.debug_data = find_marker(install, {{"ucs", "MPOOL_FIFO"}});
    switches.stats = find_marker(install, {{"ucs", "STATS_TRIGGER"}});
    switches.profiling = find_profiling(install);
    switches.max_log_level = find_max_log_level(install);
    switches.multi_thread = find_multi_thread(install, switches.max_log_level);
    return switches;
}

} // namespace audit
