#include "checks/loading.h"

#include "facts/names.h"

namespace audit {
namespace {

bool is_module(const LoadedLibrary &library)
{
    const auto name = parse_library_name(library.name);
    return name && name->is_module();
}

/// The folders of the installs that the libraries come from.
Strings installs_of(const std::vector<LoadedLibrary> &libraries)
{
    Strings installs;
    for (const LoadedLibrary &library : libraries) {
        if (library.path.empty()) {
            continue;
        }
        std::string folder = folder_of(library.real_path);
        folder = is_module(library) && base_name(folder) == "ucx" ? folder_of(folder) : folder;
        if (!has(installs, folder)) {
            installs.push_back(folder);
        }
    }
    return installs;
}

} // namespace

Findings judge_loading(const Loading &loading)
{
    Findings findings;
    for (const MissingLibrary &missing : loading.missing) {
        findings.push_back({"loader", is_driver_library(missing.name) ? Severity::note : Severity::warning,
                            missing.needed_by + " would not load without " + missing.name,
                            "install that library, if you need it"});
    }
    for (const LoadedLibrary &library : loading.libraries) {
        if (library.path.empty()) {
            const bool module = is_module(library);
            findings.push_back({"loader", module ? Severity::warning : Severity::error,
                                library.name + " would not be found (" + library.reason + ")",
                                module ? "install its package, if you need that transport"
                                       : "install UCX, or add its lib folder to LD_LIBRARY_PATH"});
        }
    }
    const Strings installs = installs_of(loading.libraries);
    if (installs.size() > 1) {
        findings.push_back({"loader", Severity::error,
                            "UCX comes from more than one install: " + join(installs, ", "),
                            "make LD_PRELOAD, LD_LIBRARY_PATH and the RPATHs agree on one"});
    }
    if (loading.libraries.empty()) {
        findings.push_back(
            {"loader", Severity::note, "no UCX library",
             "if UCX comes in through a plug-in, as in Open MPI, give that plug-in or use --pid"});
    }
    return findings;
}

} // namespace audit
