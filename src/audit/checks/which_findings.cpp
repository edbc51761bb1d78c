#include "checks/check.h"

namespace ucxkit::audit {
namespace {

void add(Findings &findings, Severity severity, const std::string &message, const std::string &remedy)
{
    add_once(findings, {"loader", severity, message, remedy});
}

std::string outcome(const std::string &name, const Fault &fault)
{
    return name + (fault.stops_load ? " would not load: " : " would load, and end the process at a call: ") +
           describe(fault);
}

void judge_module(const std::string &name, const std::vector<Fault> &faults, Findings &findings)
{
    // The driver's other libraries are missing with it.
    const auto lacks_driver = [](const Fault &fault) {
        return fault.kind == Fault::Kind::not_found && is_driver_library(fault.library) &&
               !is_runtime_library(fault.library);
    };
    if (const Fault *driver = find_first(faults, lacks_driver)) {
        return add(findings, Severity::note, outcome(name, *driver),
                   "install the GPU's driver, if this machine has one");
    }
    for (const Fault &fault : faults) {
        if (fault.stops_load || parse_library_name(fault.user)) {
            add(findings, fault.stops_load || !concerns_ucx(fault) ? Severity::warning : Severity::error,
                outcome(name, fault), remedy_for(fault));
        }
    }
}

void judge_start(const ProgramLoading &loading, Findings &findings)
{
    for (const Fault &fault : loading.start_faults) {
        const bool is_preload = !fault.stops_load && fault.kind != Fault::Kind::lacks_symbols;
        if (is_preload || (fault.kind == Fault::Kind::not_found && is_driver_library(fault.library))) {
            add(findings, Severity::warning, describe(fault), remedy_for(fault));
        } else if (fault.stops_load || concerns_ucx(fault)) {
            add(findings, Severity::error, describe(fault), remedy_for(fault));
        }
    }
    for (const std::string &name : loading.ignored_variables) {
        add(findings, Severity::note, name + " is ignored, because the program runs with raised privileges",
            "give the program a RUNPATH instead");
    }
}

/// MPI goes on without a plug-in that fails, and so without UCX.
void judge_plugins(const ProgramLoading &loading, Findings &findings)
{
    for (const auto &[name, faults] : loading.plugin_faults) {
        for (const Fault &fault : faults) {
            if (fault.stops_load || concerns_ucx(fault)) {
                add(findings, concerns_ucx(fault) ? Severity::error : Severity::warning, outcome(name, fault),
                    remedy_for(fault));
            }
        }
    }
}

void judge_modules(const ProgramLoading &loading, Findings &findings)
{
    for (const auto &[path, faults] : loading.module_faults) {
        judge_module(base_name(path), faults, findings);
    }
    for (const LoadedLibrary &module : loading.absent_modules) {
        add(findings, Severity::warning, module.name + " would not be found (" + module.reason + ")",
            "install its package, if you need that transport");
    }
}

void judge_versions(const ProgramLoading &loading, Findings &findings)
{
    for (const ApiUser &user : loading.api_users) {
        if (!loading.version.empty() && user.minor > minor_of(loading.version)) {
            const std::string wanted = "UCX 1." + std::to_string(user.minor);
            add(findings, Severity::error,
                user.name + " was built for " + wanted + ", and gets " + loading.version,
                "give it " + wanted + " or later, or rebuild it");
        }
    }
}

Strings installs_of(const std::vector<LoadedLibrary> &libraries)
{
    Strings installs;
    for (const LoadedLibrary &library : libraries) {
        if (!library.install.empty() && !has(installs, library.install)) {
            installs.push_back(library.install);
        }
    }
    return installs;
}

/// For libraries that ought to be one UCX.
void judge_mixture(const std::vector<LoadedLibrary> &libraries, Findings &findings)
{
    const Strings installs = installs_of(libraries);
    if (installs.size() > 1) {
        add(findings, Severity::error, "UCX comes from more than one install: " + join(installs, ", "),
            "make LD_PRELOAD, LD_LIBRARY_PATH, the RPATHs and UCX_MODULE_DIR agree on one");
    }
    std::map<std::string, Strings> files_by_stem;
    for (const LoadedLibrary &library : libraries) {
        if (!library.path.empty()) {
            files_by_stem[stem_of(library.name)].push_back(library.real_path);
        }
    }
    for (const auto &[stem, files] : files_by_stem) {
        if (files.size() > 1) {
            add(findings, Severity::error, "lib" + stem + " is loaded twice: " + join(files, " and "),
                "keep one file, and make its other names links");
        }
    }
}

/// The private suffix of the UCX that `library` is a part of, or "". A module may lack the suffix.
std::string private_suffix_of(const LoadedLibrary &library, const ProgramLoading &loading)
{
    const auto is_its_ucs = [&](const LoadedLibrary &other) {
        return stem_of(other.name) == "ucs" && other.install == library.install;
    };
    LibraryName name = parse_library_name(library.name).value_or(LibraryName());
    if (name.is_module() && name.suffix.empty() &&
        std::count_if(loading.libraries.begin(), loading.libraries.end(), is_its_ucs) == 1) {
        name = *parse_library_name(find_first(loading.libraries, is_its_ucs)->name);
    }
    return has(loading.private_suffixes, name.suffix) ? name.suffix : "";
}

/// Private sonames exist so that a UCX can be loaded beside another.
void judge_installs(const ProgramLoading &loading, Findings &findings)
{
    std::map<std::string, std::vector<LoadedLibrary>> by_suffix;
    for (const LoadedLibrary &library : loading.libraries) {
        if (!library.path.empty()) {
            by_suffix[private_suffix_of(library, loading)].push_back(library);
        }
    }
    for (const auto &[suffix, libraries] : by_suffix) {
        judge_mixture(libraries, findings);
        if (!suffix.empty() && by_suffix.size() > 1) {
            add(findings, Severity::note,
                "a UCX with the private sonames libuc*" + suffix + " is loaded beside another",
                "the library that links it must be opened with RTLD_DEEPBIND, or it calls the other UCX");
        }
    }
}

void judge_expectation(const ProgramLoading &loading, const std::string &expected, Findings &findings)
{
    for (const std::string &install : expected.empty() ? Strings() : installs_of(loading.libraries)) {
        if (install != expected) {
            add(findings, Severity::error, "UCX comes from " + install + ", not from " + expected,
                "put " + expected + " first in LD_LIBRARY_PATH; an RPATH beats that, and needs a relink");
        }
    }
    const auto is_loaded = [](const LoadedLibrary &library) { return !library.path.empty(); };
    if (none_of(loading.libraries, is_loaded) && (loading.libraries.empty() || !expected.empty())) {
        add(findings, expected.empty() ? Severity::note : Severity::error, "no UCX library",
            "if UCX comes in through a plug-in, give that plug-in or use --pid");
    }
}

void judge_drivers(const ProgramLoading &loading, Findings &findings)
{
    for (const std::string &path : loading.drivers) {
        if (is_link_time_stub(path)) {
            add(findings, Severity::error, path + " is a link-time stub, and drives no GPU",
                "take that directory off the run path and LD_LIBRARY_PATH");
        }
    }
}

} // namespace

Findings judge_copies(const ProgramLoading &loading)
{
    Findings findings;
    judge_versions(loading, findings);
    judge_installs(loading, findings);
    return findings;
}

Findings judge_loading(const ProgramLoading &loading, const std::string &expected)
{
    Findings findings;
    judge_start(loading, findings);
    judge_plugins(loading, findings);
    append(findings, judge_copies(loading));
    judge_expectation(loading, expected, findings);
    judge_drivers(loading, findings);
    judge_modules(loading, findings);
    return findings;
}

} // namespace ucxkit::audit
