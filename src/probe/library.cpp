#include "probe/library.h"

#include "probe/abi.h"

#include <cstdlib>
#include <dlfcn.h>

namespace ucxkit::probe {
namespace {

std::string ask_for_name(const char *function)
{
    const auto ask = reinterpret_cast<const char *(*)()>(dlsym(RTLD_DEFAULT, function));
    return ask == nullptr ? "" : ask();
}

} // namespace

void require(bool ok, const char *what)
{
    if (!ok) {
        fprintf(stderr, "%s%s failed\n", failure_mark, what);
        _Exit(1);
    }
}

void require_ok(int status, const char *what)
{
    if (status != 0) {
        fprintf(stderr, "%s%s: %s\n", failure_mark, what,
                abi::ucs_status_string(static_cast<abi::Status>(status)));
        _Exit(1);
    }
}

void set_variables(const Variables &variables)
{
    for (const auto &[name, value] : variables) {
        setenv(name.c_str(), value.c_str(), 1);
    }
}

const Variables harmless_output = {
    // After a crash, UCX could wait for a debugger or send mail.
    {"UCX_HANDLE_ERRORS", "none"},
    {"UCX_ERROR_MAIL_TO", ""},
    {"UCX_LOG_FILE", "stderr"},
    {"UCX_LOG_FILE_FILTER", "*"},
    {"UCX_LOG_FILE_SIZE", "inf"},
    {"UCX_MEMTRACK_DEST", ""},
    {"UCX_PROFILE_MODE", ""},
    {"UCX_PROTO_INFO_DIR", ""},
    {"UCX_STATS_DEST", ""},
    {"UCX_VFS_ENABLE", "n"},
    // Not each version knows all of these.
    {"UCX_WARN_UNUSED_ENV_VARS", "n"},
};

void load(const Strings &libraries)
{
    set_variables(harmless_output);
    void *last = nullptr;
    for (const std::string &path : libraries) {
        last = dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL);
    }
    if (last == nullptr) {
        fprintf(stderr, "%s%s\n", failure_mark, dlerror());
        _Exit(1);
    }
}

void calibrate_clock()
{
    abi::ucs_get_cpu_clocks_per_sec();
}

std::string cpu_vendor()
{
    return ask_for_name("ucs_cpu_vendor_name");
}

std::string cpu_model()
{
    return ask_for_name("ucs_cpu_model_name");
}

void *find_function(const char *name)
{
    void *function = dlsym(RTLD_DEFAULT, name);
    require(function != nullptr, (std::string("finding ") + name).c_str());
    return function;
}

} // namespace ucxkit::probe
