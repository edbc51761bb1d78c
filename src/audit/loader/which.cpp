#include "loader/which.h"

#include "base/error.h"
#include "facts/facts.h"
#include "loader/system.h"

#include <deque>
#include <set>

namespace audit {
namespace {

struct Object {
    const Binary *binary;
    std::string origin;
    const Object *loader;
};

class Loader {
public:
    Loader(const std::string &program, const LoaderEnvironment &environment)
        : program_(disk::real_path(program).value_or(program), program),
          library_path_(replace_all(environment.library_path, ";", ":"))
    {
        objects_.push_back({&program_, folder_of(program_.file), nullptr});
        for (const std::string &name : words(replace_all(environment.preload, ":", " "))) {
            load(name, objects_.front(), "LD_PRELOAD");
        }
        if (disk::is_file("/etc/ld.so.preload")) {
            for (const std::string &name : words(disk::read("/etc/ld.so.preload"))) {
                load(name, objects_.front(), "/etc/ld.so.preload");
            }
        }
        load_dependencies();
    }

    /// UCX looks beside the libucs that was loaded, for files with the same ending.
    void load_modules()
    {
        const auto ucs = std::find_if(found.begin(), found.end(), [](const LoadedLibrary &library) {
            return !library.path.empty() && parse_library_name(base_name(library.name))->stem == "ucs";
        });
        if (ucs == found.end()) {
            return;
        }
        const std::string folder = folder_of(ucs->path) + "/ucx/lib";
        const std::string ending = parse_library_name(base_name(ucs->name))->extension;
        const Install install(Strings{ucs->path});
        for (const ListedModule &module : find_listed_modules(install)) {
            if (starts_with(module.stem, "ucx_perftest") &&
                !starts_with(base_name(program_.file), "ucx_perftest")) {
                continue;
            }
            const std::string renamed = folder + module.stem + install.suffix + ending;
            const std::string path = disk::is_file(renamed) ? renamed : folder + module.stem + ending;
            load(path, objects_.front(), "module listed in " + module.host);
            load_dependencies();
        }
    }

    std::vector<LoadedLibrary> found;
    std::vector<MissingLibrary> missing;

private:
    std::string search(const std::string &list, const Object &owner, const std::string &name)
    {
        const std::string multiarch = "lib/" + triplet_of(program_.arch);
        const std::string lib = disk::is_folder("/usr/" + multiarch) ? multiarch : "lib64";
        for (std::string folder : expand_search_path(list, owner.origin)) {
            for (const auto &[token, value] : {std::pair("LIB", lib), std::pair("PLATFORM", program_.arch)}) {
                folder = replace_all(folder, std::string("${") + token + "}", value);
                folder = replace_all(folder, std::string("$") + token, value);
            }
            std::string path = system_.find_in(folder, name, program_.arch);
            if (!path.empty()) {
                return path;
            }
        }
        return "";
    }

    LoadedLibrary find(const std::string &name, const Object &user)
    {
        if (contains(name, "/")) {
            return {name, system_.open(name, program_.arch) != nullptr ? name : "", "named by its path"};
        }
        std::string path;
        // An RPATH also serves the dependencies' dependencies; a RUNPATH turns that off.
        for (const Object *owner = &user; owner != nullptr && !user.binary->runpath; owner = owner->loader) {
            const Binary &binary = *owner->binary;
            if (binary.rpath && !binary.runpath && !(path = search(*binary.rpath, *owner, name)).empty()) {
                return {name, path, "RPATH of " + base_name(binary.file)};
            }
        }
        if (!library_path_.empty() && !(path = search(library_path_, objects_.front(), name)).empty()) {
            return {name, path, "LD_LIBRARY_PATH"};
        }
        if (user.binary->runpath && !(path = search(*user.binary->runpath, user, name)).empty()) {
            return {name, path, "RUNPATH of " + base_name(user.binary->file)};
        }
        if (!user.binary->no_default_paths && !(path = system_.find_in_cache(name, program_.arch)).empty()) {
            return {name, path, "the cache"};
        }
        if (!user.binary->no_default_paths &&
            !(path = system_.find_in_default_folders(name, program_.arch)).empty()) {
            return {name, path, "a default folder"};
        }
        return {name, "", "needed by " + base_name(user.binary->file)};
    }

    void load(const std::string &name, const Object &user, const std::string &reason)
    {
        if (!names_.insert(name).second) {
            return;
        }
        LoadedLibrary library = find(name, user);
        const Binary *binary = library.path.empty() ? nullptr : system_.open(library.path, program_.arch);
        if (binary != nullptr) {
            if (!loaded_.insert(binary).second) {
                return;
            }
            names_.insert(binary->soname);
            objects_.push_back({binary, folder_of(library.path), &user});
        }
        if (parse_library_name(base_name(name))) {
            found.push_back({base_name(name), library.path, reason.empty() ? library.reason : reason});
        } else if (binary == nullptr && parse_library_name(base_name(user.binary->file))) {
            missing.push_back({name, base_name(user.binary->file)});
        }
    }

    /// Breadth first, as the loader goes.
    void load_dependencies()
    {
        for (; next_ < objects_.size(); next_++) {
            for (const std::string &name : objects_[next_].binary->needed) {
                load(name, objects_[next_], "");
            }
        }
    }

    System system_{this_machine()};
    Binary program_;
    std::string library_path_;
    std::deque<Object> objects_;
    size_t next_ = 0;
    std::set<std::string> names_;
    std::set<const Binary *> loaded_;
};

std::string find_program(const std::string &name, const std::string &search_path)
{
    if (contains(name, "/") || disk::is_file(name)) {
        return name;
    }
    for (const std::string &folder : split(search_path, ':')) {
        if (disk::is_file(folder + "/" + name)) {
            return folder + "/" + name;
        }
    }
    return name;
}

std::string resolved(const std::string &path)
{
    return disk::real_path(path).value_or(path);
}

} // namespace

Loading which_for_program(const std::string &program, const LoaderEnvironment &environment)
{
    Loader loader(find_program(program, environment.program_path), environment);
    loader.load_modules();
    for (LoadedLibrary &library : loader.found) {
        library.real_path = resolved(library.path);
    }
    return {loader.found, loader.missing};
}

Loading which_from_maps(std::string_view maps)
{
    Loading result;
    std::set<std::string> seen;
    for (const std::string &line : split(maps, '\n')) {
        const std::string mapped = line.substr(std::min(line.find('/'), line.size()));
        const std::string path = replace_all(mapped, " (deleted)", "");
        if (parse_library_name(base_name(path)) && seen.insert(path).second) {
            result.libraries.push_back({base_name(path), path,
                                        path == mapped ? "loaded" : "loaded, and since replaced",
                                        resolved(path)});
        }
    }
    return result;
}

} // namespace audit
