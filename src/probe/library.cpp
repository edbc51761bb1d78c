#include "probe/library.h"

#include "probe/abi.h"

#include <cstdlib>
#include <dlfcn.h>

namespace ucxkit::probe {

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

void load(const Strings &libraries)
{
    // A debug build would wait for a debugger after a crash, and standard output is for our reports.
    setenv("UCX_HANDLE_ERRORS", "none", 1);
    setenv("UCX_LOG_FILE", "stderr", 1);
    void *last = nullptr;
    for (const std::string &path : libraries) {
        last = dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL);
    }
    if (last == nullptr) {
        fprintf(stderr, "%s\n", dlerror());
        _Exit(1);
    }
}

void calibrate_clock()
{
    abi::ucs_get_cpu_clocks_per_sec();
}

void *find_function(const char *name)
{
    void *function = dlsym(RTLD_DEFAULT, name);
    require(function != nullptr, (std::string("finding ") + name).c_str());
    return function;
}

} // namespace ucxkit::probe
