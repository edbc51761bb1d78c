// What loads, and should not. What does not load is the symbols check's.
#include "checks/check.h"

namespace ucxkit::audit {

const RegisteredCheck loading_check("loading", [](Check &check) {
    if (check.demands.static_only) {
        return check.skip("static libraries are not loaded");
    }
    // One wrong run path shows in every file, so each directory is named once.
    std::set<std::string> directories;
    for (const Dependency &library : check.loading().foreign) {
        if (!directories.insert(directory_of(library.path)).second) {
            continue;
        }
        if (library.user.empty()) {
            check.report(Severity::warning,
                         "UCX would take the module " + library.path +
                             " from the prefix that it was built for",
                         "ship that module, or remove it there");
        } else {
            check.error(library.user + " would load another UCX's " + library.path,
                        "give it a RUNPATH to its own libraries; if LD_LIBRARY_PATH will name them, give "
                        "--library-path");
        }
    }
    for (const Dependency &library : check.loading().others) {
        if (is_link_time_stub(library.path)) {
            check.error(
                library.user + " would load the link-time stub " + library.path,
                "take that directory off the run path and the library path; the driver has the real one");
        }
    }
});

} // namespace ucxkit::audit
