#include "probe/questions.h"

#include "common/child.h"
#include "common/disk.h"
#include "probe/abi.h"
#include "probe/worker.h"

#include <cstring>
#include <dlfcn.h>
#include <map>

namespace ucxkit::probe {
namespace {

/// For the functions that libucs has only from 1.17.
const char *ask_for_name(const char *function)
{
    const auto ask = reinterpret_cast<const char *(*)()>(dlsym(RTLD_DEFAULT, function));
    return ask == nullptr ? "" : ask();
}

/// Prints NAME=VALUE lines.
bool print_facts(const Strings &libraries)
{
    load(libraries);
    Dl_info place{};
    dladdr(find_function("ucp_init_version"), &place);
    printf("path=%s\nversion=%s\nvendor=%s\nmodel=%s\n", place.dli_fname, abi::ucp_get_version_string(),
           ask_for_name("ucs_cpu_vendor_name"), ask_for_name("ucs_cpu_model_name"));
    // Over shared memory alone UCX would not look for GPUs. With no worker, nothing is connected.
    printf("gpu=%s\n", Context("^tcp", Features::all).has_gpu ? "yes" : "no");
    return true;
}

bool print_resources_of(const Strings &libraries, const std::string &transport)
{
    load(libraries);
    // The backslash keeps the name from being taken for an alias.
    const Context context("\\" + transport, Features::tags);
    const Worker worker(context, Threads::single);
    abi::ucp_context_print_info(context.handle, stdout);
    return true;
}

/// The first warning or error of UCX's log, without the time and the process, which differ in each run.
std::optional<std::string> first_complaint(const Strings &lines)
{
    for (const std::string &line : lines) {
        for (const std::string_view level : {"UCX  ERROR ", "UCX  WARN  "}) {
            if (contains(line, level)) {
                return std::string(trim(line.substr(line.find(level) + level.size())));
            }
        }
    }
    return std::nullopt;
}

} // namespace

Library examine(const Strings &libraries, std::chrono::seconds limit)
{
    const ChildResult child = run_in_child([&] { return print_facts(libraries); }, limit);
    std::map<std::string, std::string> facts;
    Strings other_lines;
    for (const std::string &line : lines_of(child.output)) {
        const std::string name = line.substr(0, line.find('='));
        if (name != line && std::all_of(name.begin(), name.end(), is_identifier)) {
            facts[name] = line.substr(name.size() + 1);
        } else {
            other_lines.push_back(line);
        }
    }
    Library library{disk::real_path(facts["path"]).value_or(facts["path"]), facts["version"],
                    facts["gpu"] == "yes", facts["vendor"], facts["model"]};
    if (child.end != ChildResult::End::succeeded || library.version.empty()) {
        library.failure = other_lines.empty() ? "it crashed or hung" : other_lines.front();
    }
    return library;
}

std::optional<std::string> failure_to_open(const Strings &libraries, const std::string &transport,
                                           std::chrono::seconds limit)
{
    const ChildResult child = run_in_child([&] { return print_resources_of(libraries, transport); }, limit);
    if (child.end == ChildResult::End::timed_out) {
        return "it did not finish within " + std::to_string(limit.count()) + " s";
    }
    if (child.end == ChildResult::End::killed) {
        return std::string("it ended with the signal '") + strsignal(child.code) + "'";
    }
    if (child.end == ChildResult::End::succeeded && contains(child.output, " " + transport + "/")) {
        return std::nullopt;
    }
    const Strings lines = lines_of(child.output);
    // UCX's list of resources starts with '#'.
    const bool gives_no_reason =
        lines.empty() || starts_with(lines.front(), "#") || starts_with(lines.front(), failure_mark);
    return first_complaint(lines).value_or(gives_no_reason ? "it does not offer it" : lines.front());
}

} // namespace ucxkit::probe
