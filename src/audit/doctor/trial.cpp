// The only code in ucx-audit that loads UCX. It declares what it calls, which UCX's ABI keeps stable.
#include "doctor/trial.h"

#include "common/child.h"

#include <cstring>
#include <dlfcn.h>
#include <fmt/format.h>

namespace ucxkit::audit {
namespace {

/// Each structure of parameters starts with a mask of the fields that are set, and UCX reads no other.
using MaskedFields = std::array<uint64_t, 64>;
constexpr uint64_t has_features = 1;
constexpr uint64_t tag_feature = 1;

/// What the loader would have brought in by the program's run path comes first.
Strings libraries_to_open(const Subject &subject)
{
    Strings paths;
    const std::vector<Object> &objects = subject.process.objects();
    for (auto object = objects.rbegin(); object != objects.rend(); ++object) {
        const bool is_programs = object->reason == "RPATH of " + base_name(objects.front().path);
        if (is_programs && objects.front().binary->is_program &&
            !parse_library_name(base_name(object->path))) {
            paths.push_back(object->path);
        }
    }
    for (const char *stem : {"ucm", "ucs", "uct", "ucp"}) {
        paths.push_back(subject.core(stem).value_or(Object()).path);
    }
    return paths;
}

template <typename Function> Function *function_in(void *library, const char *name)
{
    return reinterpret_cast<Function *>(dlsym(library, name));
}

/// In the child. It prints the resources that UCX found.
bool open_transport(const Strings &libraries, const std::string &name)
{
    setenv("UCX_TLS", ("\\" + name).c_str(), 1);
    setenv("UCX_HANDLE_ERRORS", "none", 1);
    void *ucp = nullptr;
    for (const std::string &path : libraries) {
        ucp = dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL);
    }
    if (ucp == nullptr) {
        puts(dlerror());
        return false;
    }
    unsigned major = 0;
    unsigned minor = 0;
    unsigned release = 0;
    function_in<void(unsigned *, unsigned *, unsigned *)>(ucp, "ucp_get_version")(&major, &minor, &release);
    const auto init =
        function_in<int8_t(unsigned, unsigned, const void *, const void *, void **)>(ucp, "ucp_init_version");
    const auto create_worker = function_in<int8_t(void *, const void *, void **)>(ucp, "ucp_worker_create");
    const MaskedFields for_context{has_features, tag_feature};
    const MaskedFields for_worker{};
    void *context = nullptr;
    void *worker = nullptr;
    if (init(major, minor, &for_context, nullptr, &context) != 0 ||
        create_worker(context, &for_worker, &worker) != 0) {
        return false;
    }
    function_in<void(void *, FILE *)>(ucp, "ucp_context_print_info")(context, stdout);
    // This removes the worker's shared memory.
    function_in<void(void *)>(ucp, "ucp_worker_destroy")(worker);
    return true;
}

/// Why the transport did not open; nothing if it did.
std::optional<std::string> failure_in(const ChildResult &result, const std::string &name,
                                      std::chrono::seconds limit)
{
    if (result.end == ChildResult::End::timed_out) {
        return fmt::format("it did not finish within {} s", limit.count());
    }
    if (result.end == ChildResult::End::killed) {
        return fmt::format("it ended with the signal '{}'", strsignal(result.signal));
    }
    if (result.end == ChildResult::End::succeeded && contains(result.output, " " + name + "/")) {
        return std::nullopt;
    }
    // A line of UCX's log starts with the time and the process, which differ in each run.
    const Strings lines = lines_of(result.output);
    for (const std::string &line : lines) {
        for (const std::string_view level : {"UCX  ERROR ", "UCX  WARN  "}) {
            if (contains(line, level)) {
                return std::string(trim(line.substr(line.find(level) + level.size())));
            }
        }
    }
    return lines.empty() || starts_with(lines.front(), "#") ? "it does not offer it" : lines.front();
}

} // namespace

void confirm_by_running(const Subject &subject, std::chrono::seconds limit, Diagnosis &diagnosis)
{
    const Strings libraries = libraries_to_open(subject);
    Strings &confirmed = diagnosis.confirmed.emplace();
    for (Transport &transport : diagnosis.transports) {
        const bool is_blocked = transport.is_blocked();
        const bool is_up_to_the_node =
            transport.stops_at(Step::device) || transport.stops_at(Step::permitted);
        if (transport.is_left_out || !transport.carries_data() ||
            (is_blocked && !(is_up_to_the_node && transport.has_hardware))) {
            continue;
        }
        const auto failure =
            failure_in(run_in_child([&] { return open_transport(libraries, transport.name); }, limit),
                       transport.name, limit);
        if (failure.has_value() == is_blocked) {
            confirmed.push_back(transport.name);
            transport.obstacle = is_blocked ? transport.obstacle : std::nullopt;
        } else if (failure) {
            transport.obstacle = {std::nullopt, "UCX could not open it: " + *failure,
                                  "run 'ucx_info -d' with UCX_LOG_LEVEL=debug for more"};
        } else {
            // One process may get by where a job does not, as with little locked memory, so the obstacle
            // stays.
            diagnosis.findings.push_back({"run", Severity::note,
                                          "UCX opened " + transport.name + " in one process all the same",
                                          "it may still fail once it carries messages"});
        }
    }
}

} // namespace ucxkit::audit
