#include "../library.h"

#include "../../workload/peer.h"
#include "common/child.h"
#include "common/disk.h"

#include <dlfcn.h>
#include <fmt/format.h>

namespace ucxkit::tune {
namespace {

constexpr const char *oldest_version = "1.12";

/// For the functions that libucs has only from 1.17.
std::string ask_for_name(const char *function)
{
    const auto ask = reinterpret_cast<const char *(*)()>(dlsym(RTLD_DEFAULT, function));
    return ask == nullptr ? "" : ask();
}

/// Prints NAME=VALUE lines.
bool print_facts()
{
    setvbuf(stdout, nullptr, _IONBF, 0);
    load_ucx();
    Dl_info place{};
    dladdr(workload::find_in_ucx("ucp_init_version"), &place);
    fmt::print("path={}\nversion={}\nvendor={}\nmodel={}\n", place.dli_fname,
               UCX_CALL(ucp_get_version_string)(), ask_for_name("ucs_cpu_vendor_name"),
               ask_for_name("ucs_cpu_model_name"));

    // Over shared memory alone UCX would not look for GPUs. With no worker, nothing is connected.
    ucp_context_attr_t context{};
    context.field_mask = UCP_ATTR_FIELD_MEMORY_TYPES;
    workload::require_ok(UCX_CALL(ucp_context_query)(workload::open_context("^tcp"), &context),
                         "ucp_context_query");
    fmt::print("gpu={}\n", (context.memory_types & ~UCS_BIT(UCS_MEMORY_TYPE_HOST)) != 0);
    return true;
}

} // namespace

void load_ucx()
{
    // A debug build would wait for a debugger after a crash, and standard output is for the report.
    setenv("UCX_HANDLE_ERRORS", "none", 1);
    setenv("UCX_LOG_FILE", "stderr", 1);
    if (dlopen(UCP_LIBRARY, RTLD_NOW | RTLD_GLOBAL) == nullptr) {
        fmt::print(stderr, "{}\n", dlerror());
        _Exit(1);
    }
    // UCX times the clock once in each process, which can take longer than a whole round. Trials inherit it.
    reinterpret_cast<double (*)()>(workload::find_in_ucx("ucs_get_cpu_clocks_per_sec"))();
}

Library examine_library()
{
    const ChildResult child = run_in_child(print_facts, std::chrono::seconds(20));
    Settings facts;
    Strings complaints;
    for (const std::string &line : lines_of(child.output)) {
        const std::string name = line.substr(0, line.find('='));
        if (name != line && std::all_of(name.begin(), name.end(), is_identifier)) {
            facts[name] = line.substr(name.size() + 1);
        } else {
            complaints.push_back(line);
        }
    }
    const std::string words = complaints.empty() ? "it crashed or hung" : complaints.front();
    if (facts.count("version") == 0) {
        throw std::runtime_error("cannot load UCX: " + words + "; name its lib folder in LD_LIBRARY_PATH");
    }
    const std::string path = disk::real_path(facts["path"]).value_or(facts["path"]);
    if (is_older(facts["version"], oldest_version)) {
        throw std::runtime_error(fmt::format("{} is UCX {}; name {} or later in LD_LIBRARY_PATH", path,
                                             facts["version"], oldest_version));
    }
    if (child.end != ChildResult::End::succeeded) {
        throw std::runtime_error(path + " does not start: " + words + "; run 'ucx-audit doctor'");
    }
    return {path, facts["version"], facts["gpu"] == "true", facts["vendor"], facts["model"]};
}

} // namespace ucxkit::tune
