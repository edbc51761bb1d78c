#include "loader/program_loading.h"

#include "elf/code.h"
#include "facts/facts.h"

namespace ucxkit::audit {
namespace {

/// The path of a library in `directory` that has this stem, or "".
std::string library_in(const FileSystem &files, const std::string &directory, const std::string &stem)
{
    const std::string usual = directory + "/lib" + stem + ".so.0";
    for (const std::string &file :
         files.is_file(usual) ? Strings{base_name(usual)} : files.list_as_stored(directory)) {
        if (stem_of(file) == stem && files.is_elf(directory + "/" + file)) {
            return directory + "/" + file;
        }
    }
    return "";
}

std::string version_in(const FileSystem &files, const std::string &ucp)
{
    try {
        return version_of(*files.open_binary(ucp, ucp)).value.value_or("");
    } catch (const InputError &) {
        return "";
    }
}

/// A library that was only renamed, as for a wheel, does not count.
bool has_private_sonames(const FileSystem &files, const std::string &ucs)
{
    try {
        return module_endings(*files.open_binary(ucs, ucs), base_name(ucs)).size() > 1;
    } catch (const InputError &) {
        return false;
    }
}

void add_library(const FileSystem &files, const std::string &path, const std::string &reason,
                 ProgramLoading &loading)
{
    const std::string real = files.real_path(path).value_or(path);
    const std::string install = install_of(files, real);
    loading.libraries.push_back({base_name(path), path, reason, real, install});
    if (!install.empty() && loading.versions.count(install) == 0) {
        loading.versions[install] = version_in(files, library_in(files, install, "ucp"));
    }
    if (loading.version.empty() && stem_of(path) == "ucp") {
        loading.version = version_in(files, path);
    }
    const LibraryName name = *parse_library_name(base_name(path));
    if (name.stem == "ucs" && !name.suffix.empty() && has_private_sonames(files, path)) {
        loading.private_suffixes.push_back(name.suffix);
    }
}

void add_absent(const std::string &name, const std::string &reason, ProgramLoading &loading)
{
    const auto is_same = [&](const LoadedLibrary &other) { return other.name == name; };
    if (parse_library_name(name) && none_of(loading.libraries, is_same)) {
        loading.libraries.push_back({name, "", reason});
    }
}

void add_objects(const Process &process, ProgramLoading &loading)
{
    const FileSystem &files = process.system().files();
    for (const Object &object : process.objects()) {
        if (object.binary == nullptr) {
            continue;
        }
        if (parse_library_name(base_name(object.path))) {
            add_library(files, object.path, object.reason, loading);
            continue;
        }
        if (is_driver_library(base_name(object.path))) {
            loading.drivers.push_back(files.real_path(object.path).value_or(object.path));
        }
        if (const auto minor = api_minor_of(*object.binary)) {
            loading.api_users.push_back({base_name(object.path), *minor});
        }
    }
}

void add_unmet_needs(const std::vector<Fault> &faults, ProgramLoading &loading)
{
    for (const Fault &fault : faults) {
        if (fault.kind == Fault::Kind::not_found || fault.kind == Fault::Kind::broken_file) {
            add_absent(base_name(fault.library), "needed by " + fault.user, loading);
        }
    }
}

void add_modules(const FileSystem &files, const std::vector<ModuleLoad> &modules, ProgramLoading &loading)
{
    for (const ModuleLoad &module : modules) {
        add_absent(base_name(module.path), module.reason + (module.attempt ? "; it would not load" : ""),
                   loading);
        if (!module.attempt) {
            loading.absent_modules.push_back({module.path, "", module.reason});
            continue;
        }
        const std::string directory = files.real_path(directory_of(module.path)).value_or("");
        // UCX may try one file under two names, and only the last outcome counts.
        loading.module_faults[directory + "/" + base_name(module.path)] = module.attempt->faults;
        // The old prefix of a tree that was moved may have lost its libraries.
        for (LoadedLibrary &library : loading.libraries) {
            if (module.is_in_compiled_directory && library.path == module.path && library.install.empty()) {
                library.install = directory_of(directory);
            }
        }
    }
}

} // namespace

std::string install_of(const FileSystem &files, const std::string &real_path)
{
    const std::string directory = directory_of(real_path);
    const auto name = parse_library_name(base_name(real_path));
    if (name && !name->is_module()) {
        return directory.substr(0, directory.find("/glibc-hwcaps/"));
    }
    for (const std::string &libdir : {directory, directory_of(directory)}) {
        if (!library_in(files, libdir, "ucs").empty()) {
            return libdir;
        }
    }
    return "";
}

ProgramLoading loading_of_program(const FileSystem &files, const std::string &path,
                                  const Environment &environment)
{
    const std::unique_ptr<Binary> binary = files.open_binary(path, path);
    System system(files, binary->arch, binary->interpreter);
    Process process(system, search_steered_by(environment));

    ProgramLoading loading;
    loading.start_faults = process.start(path).faults;
    for (const PluginLoad &plugin : load_plugins(process, environment)) {
        loading.plugin_faults.emplace_back(plugin.name, plugin.attempt.faults);
    }
    std::vector<ModuleLoad> modules;
    if (const std::optional<Object> ucs = process.library("ucs")) {
        modules = load_modules(process, read_ucx_settings(files, *ucs, environment), ModuleOrder::as_stored);
    }
    add_objects(process, loading);
    add_unmet_needs(loading.start_faults, loading);
    for (const auto &plugin : loading.plugin_faults) {
        add_unmet_needs(plugin.second, loading);
    }
    add_modules(files, modules, loading);
    for (const char *name : {"LD_LIBRARY_PATH", "LD_PRELOAD"}) {
        if (process.is_secure() && !value_in(environment, name).empty()) {
            loading.ignored_variables.emplace_back(name);
        }
    }
    return loading;
}

ProgramLoading loading_of_process(const Process &process, const Strings &mapped)
{
    const FileSystem &files = process.system().files();
    ProgramLoading loading;
    add_objects(process, loading);
    for (const std::string &path : mapped) {
        const std::string real = files.real_path(path).value_or(path);
        const auto is_it = [&](const LoadedLibrary &library) { return library.real_path == real; };
        if (parse_library_name(base_name(path)) && none_of(loading.libraries, is_it)) {
            add_library(files, path, "loaded", loading);
        }
    }
    return loading;
}

Strings files_in_maps(std::string_view maps)
{
    Strings files;
    std::set<std::string> seen;
    for (const std::string &line : split(maps, '\n')) {
        const std::string mapped = line.substr(std::min(line.find('/'), line.size()));
        if (!mapped.empty() && seen.insert(mapped).second) {
            files.push_back(mapped);
        }
    }
    return files;
}

ProgramLoading loading_in_maps(const FileSystem &files, std::string_view maps)
{
    ProgramLoading loading;
    for (const std::string &mapped : files_in_maps(maps)) {
        const std::string path = replace_all(mapped, " (deleted)", "");
        if (parse_library_name(base_name(path))) {
            add_library(files, path, path == mapped ? "loaded" : "loaded, and since replaced", loading);
        } else if (is_driver_library(base_name(path))) {
            loading.drivers.push_back(path);
        }
    }
    return loading;
}

} // namespace ucxkit::audit
