#include "loader/module_loader.h"

#include "facts/facts.h"

namespace ucxkit::audit {
namespace {

struct ModuleDirectory {
    std::string path;
    /// The setting that names it, if any.
    std::string setting;
    bool is_compiled_in = false;
};

/// UCX_MODULES is all, a list of patterns, or ^ and such a list.
bool is_selected(const std::string &selection, const std::string &name)
{
    const bool excludes = starts_with(selection, "^");
    const Strings patterns = split(selection.substr(excludes ? 1 : 0), ',');
    const auto names_it = [&](const std::string &pattern) {
        return pattern == "all" || matches(pattern, name);
    };
    return any_of(patterns, names_it) != excludes;
}

class ModuleLoader {
public:
    ModuleLoader(const FileSystem &files, const Object &ucs, const Environment &settings, ModuleOrder order)
        : files_(files), scans_(scans_for_modules(*ucs.binary)), order_(order),
          endings_(module_endings(*ucs.binary, base_name(ucs.path))),
          selection_(ucs.binary->holds("MODULES") ? value_or(settings, "UCX_MODULES", "all") : "all")
    {
        for (const std::string &directory : split(scans_ ? value_in(settings, "UCX_PLUGIN_PATH") : "", ':')) {
            add_directory({directory, "UCX_PLUGIN_PATH"});
        }
        add_directory({directory_of(ucs.path) + "/ucx", ""});
        add_directory(settings.count("UCX_MODULE_DIR") != 0
                          ? ModuleDirectory{settings.at("UCX_MODULE_DIR"), "UCX_MODULE_DIR"}
                          : ModuleDirectory{compiled_module_directory(*ucs.binary), "", true});
    }

    void load_framework(Process &process, const std::string &framework, const Object &host)
    {
        if (framework != "ucs" && !has(host.binary->imports, "ucs_load_modules")) {
            return;
        }
        Framework state{
            framework, base_name(host.path), modules_listed_in(*host.binary, framework, stems_), {}, {}};
        if (scans_) {
            scan(process, state);
        } else {
            follow_list(process, state);
        }
        for (const std::string &name : state.listed) {
            if (state.tried.count(name) == 0 && is_selected(selection_, name)) {
                loads.push_back({framework + "_" + name, "lib" + framework + "_" + name + endings_.front(),
                                 "module listed in " + state.host, false, std::nullopt});
            }
        }
    }

    std::vector<ModuleLoad> loads;

private:
    struct Framework {
        std::string name;
        std::string host;
        /// These three hold the modules' names, without the framework's.
        Strings listed;
        std::set<std::string> tried;
        std::set<std::string> loaded;
    };

    void add_directory(ModuleDirectory directory)
    {
        if (directory.path.empty()) {
            return;
        }
        // UCX tries a directory again under its second name, and by then a failed module's dependency may be
        // loaded.
        const auto is_same = [&](const ModuleDirectory &other) {
            return files_.real_path(other.path) == files_.real_path(directory.path);
        };
        directory.is_compiled_in &= none_of(directories_, is_same);
        append(stems_, transformed(files_.list_as_stored(directory.path), stem_of));
        directories_.push_back(std::move(directory));
    }

    /// The module's name if `file` is one of this framework, or "".
    std::string name_in(const std::string &file, const std::string &framework) const
    {
        const std::string start = "lib" + framework + "_";
        for (const std::string &ending : endings_) {
            if (starts_with(file, start) && ends_with(file.substr(start.size()), ending)) {
                const std::string name =
                    file.substr(start.size(), file.size() - start.size() - ending.size());
                return contains(name, "_") ? "" : name;
            }
        }
        return "";
    }

    void scan(Process &process, Framework &framework)
    {
        for (const ModuleDirectory &directory : directories_) {
            for (const std::string &file : files_.list_as_stored(directory.path)) {
                const std::string name = name_in(file, framework.name);
                if (name.empty()) {
                    continue;
                }
                if (order_ == ModuleOrder::worst) {
                    Process apart = process;
                    try_file(apart, framework, name, directory, file);
                } else {
                    try_file(process, framework, name, directory, file);
                }
            }
        }
    }

    void follow_list(Process &process, Framework &framework)
    {
        for (const std::string &name : framework.listed) {
            for (const ModuleDirectory &directory : directories_) {
                for (const std::string &ending : endings_) {
                    try_file(process, framework, name, directory,
                             "lib" + framework.name + "_" + name + ending);
                }
            }
        }
    }

    void try_file(Process &process, Framework &framework, const std::string &name,
                  const ModuleDirectory &directory, const std::string &file)
    {
        const std::string path = directory.path + "/" + file;
        if (!is_selected(selection_, name) || framework.loaded.count(name) != 0 || !files_.real_path(path)) {
            return;
        }
        std::string reason = has(framework.listed, name) ? "module listed in " + framework.host
                                                         : "module that " + framework.host + " finds";
        reason += !directory.setting.empty() ? ", through " + directory.setting
                  : directory.is_compiled_in ? ", from the directory compiled into libucs"
                                             : "";
        const std::string stem = framework.name + "_" + name;
        const bool is_global = framework.name == "ucs" || framework.name == "ucx_perftest";
        const Attempt attempt =
            process.open(path, reason, is_global ? Process::Visibility::global : Process::Visibility::local);
        loads.push_back({stem, path, reason, directory.is_compiled_in, attempt});
        framework.tried.insert(name);
        if (!attempt.succeeded()) {
            return;
        }
        framework.loaded.insert(name);
        // The benchmark's modules hold a copy of its own list.
        if (framework.name == "ucx_perftest") {
            return;
        }
        // A module that comes as another's dependency loads its own modules too.
        for (const Object &object : attempt.mapped) {
            const auto mapped = parse_library_name(base_name(object.path));
            if (object.binary != nullptr && mapped && mapped->is_module()) {
                load_framework(process, mapped->stem, object);
            }
        }
    }

    const FileSystem &files_;
    bool scans_;
    ModuleOrder order_;
    Strings endings_;
    std::string selection_;
    std::vector<ModuleDirectory> directories_;
    /// Of the files in those directories.
    Strings stems_;
};

} // namespace

bool scans_for_modules(const Binary &ucs)
{
    return ucs.holds("PLUGIN_PATH");
}

Strings module_endings(const Binary &ucs, const std::string &file_name)
{
    const LibraryName name = parse_library_name(file_name).value_or(LibraryName{"ucs", "", ".so.0"});
    // --with-soname-suffix tells the loader of the new names; renaming for a wheel does not.
    if (!name.suffix.empty() && ucs.holds(name.suffix.substr(1))) {
        return {name.suffix + name.extension, name.extension};
    }
    return {name.extension};
}

std::vector<ModuleLoad> load_modules(Process &process, const Environment &settings, ModuleOrder order)
{
    const std::optional<Object> ucs = process.library("ucs");
    if (!ucs) {
        return {};
    }
    ModuleLoader loader(process.system().files(), *ucs, settings, order);
    for (const char *framework : {"ucs", "uct", "ucm"}) {
        if (const std::optional<Object> host = process.library(framework)) {
            loader.load_framework(process, framework, *host);
        }
    }
    const Object program = process.objects().front();
    if (starts_with(base_name(program.path), "ucx_perftest")) {
        loader.load_framework(process, "ucx_perftest", program);
    }
    return loader.loads;
}

} // namespace ucxkit::audit
