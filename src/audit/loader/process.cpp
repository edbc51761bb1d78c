#include "loader/process.h"

namespace ucxkit::audit {

Process::Process(System &system, Search search) : system_(&system), search_(std::move(search))
{
    static const Binary empty_program;
    objects_.push_back({&empty_program, "", "", "", {}, program, {}, true});
    const Candidate &loader = system.interpreter();
    if (loader.binary != nullptr && search_.finds_others) {
        objects_.push_back(
            {loader.binary, loader.path, "the loader", "", {loader.binary->soname}, program, {}, true});
    }
}

std::optional<Object> Process::library(const std::string &stem) const
{
    for (const Object &object : objects_) {
        const std::string name = base_name(object.path);
        if (object.binary != nullptr &&
            (starts_with(name, "lib" + stem + ".") || starts_with(name, "lib" + stem + "-"))) {
            return object;
        }
    }
    return std::nullopt;
}

Strings Process::directories_in(const std::string &list, size_t owner) const
{
    Strings directories;
    for (const std::string &entry : list.empty() ? Strings() : split(list, ':')) {
        const std::string directory = system_->expand(entry, directory_of(objects_[owner].path));
        // Anyone can link a privileged program into a directory of their own.
        const bool is_unsafe = is_secure_ && owner == program && contains(entry, "ORIGIN") &&
                               !system_->is_in_default_directory(normal_path(directory));
        if (!is_unsafe) {
            directories.push_back(directory);
        }
    }
    return directories;
}

/// Returns the file, and how it was found.
std::pair<Candidate, std::string> Process::find(const std::string &name, size_t user) const
{
    if (contains(name, "/")) {
        return {system_->open_library(system_->expand(name, directory_of(objects_[user].path))),
                "named by its path"};
    }
    for (const std::string &path : search_.mapped) {
        if (starts_with(base_name(path) + ".", name + ".")) {
            return {system_->open_library(path), "loaded"};
        }
    }
    const bool is_ours = parse_library_name(name).has_value();
    if (!is_ours && !search_.finds_others) {
        return {};
    }
    const Binary &binary = *objects_[user].binary;
    std::vector<std::pair<Strings, std::string>> steps{
        {is_ours ? Strings() : search_.first_directories, "--library-path"}};
    // An RPATH also serves the dependencies' dependencies; a RUNPATH turns that off.
    for (size_t owner = user; !binary.runpath; owner = objects_[owner].loader) {
        const Object &object = objects_[owner];
        if (object.binary->rpath && !object.binary->runpath) {
            steps.emplace_back(directories_in(*object.binary->rpath, owner),
                               "RPATH of " + base_name(object.path));
        }
        if (owner == program) {
            break;
        }
    }
    steps.emplace_back(directories_in(is_secure_ ? "" : replace_all(search_.library_path, ";", ":"), program),
                       "LD_LIBRARY_PATH");
    steps.emplace_back(directories_in(binary.runpath.value_or(""), user),
                       "RUNPATH of " + base_name(objects_[user].path));
    steps.emplace_back(directories_in(search_.registered_directory, program), "the cache");
    for (const auto &[directories, reason] : steps) {
        if (Candidate found = system_->find_in(directories, name); found.ends_search()) {
            return {found, reason};
        }
    }
    const std::string cached = system_->cached_path_of(name);
    if (!binary.no_default_paths || !system_->is_in_default_directory(cached)) {
        if (Candidate found = system_->open_library(cached); found.ends_search()) {
            return {found, "the cache"};
        }
    }
    return {system_->find_in(binary.no_default_paths ? Strings() : system_->default_directories(), name),
            "a default directory"};
}

/// Returns the place of the library, which may have been there already.
std::optional<size_t> Process::map(const std::string &name, size_t user, const std::string &reason,
                                   Attempt &attempt)
{
    for (size_t place = 0; place < objects_.size(); place++) {
        if (objects_[place].binary != nullptr && has(objects_[place].names, name)) {
            return place;
        }
    }
    const auto [found, how] = find(name, user);
    const std::string user_name = reason.empty() ? base_name(objects_[user].path) : "";
    if (!found.problem.empty()) {
        attempt.faults.push_back({Fault::Kind::broken_file, user_name, name, found.path, found.problem});
        return std::nullopt;
    }
    if (found.binary == nullptr) {
        if (!reason.empty() || !search_.presumes || !search_.presumes(name)) {
            attempt.faults.push_back({Fault::Kind::not_found, user_name, name});
            return std::nullopt;
        }
        objects_.push_back({nullptr, name, "presumed", user_name, {}, user});
        return objects_.size() - 1;
    }
    for (size_t place = 0; place < objects_.size(); place++) {
        if (objects_[place].binary == found.binary) {
            objects_[place].names.push_back(name);
            return place;
        }
    }
    const Strings names{name, found.path, found.binary->soname};
    objects_.push_back({found.binary, found.path, reason.empty() ? how : reason, user_name, names, user});
    return objects_.size() - 1;
}

Process::Places Process::closure_of(size_t root) const
{
    Places places{root};
    for (size_t i = 0; i < places.size(); i++) {
        for (const size_t dependency : objects_[places[i]].dependencies) {
            if (!has(places, dependency)) {
                places.push_back(dependency);
            }
        }
    }
    return places;
}

/// Maps what the new objects need, breadth first, and then binds them.
void Process::link(size_t first_new, size_t root, Attempt &attempt)
{
    for (size_t place = first_new; place < objects_.size(); place++) {
        const Binary *binary = objects_[place].binary;
        for (const std::string &name : binary == nullptr ? Strings() : binary->needed) {
            if (const auto dependency = map(name, place, "", attempt)) {
                objects_[place].dependencies.push_back(*dependency);
            }
        }
    }
    attempt.mapped.assign(objects_.begin() + static_cast<std::ptrdiff_t>(first_new), objects_.end());
    for (const Object &object : attempt.mapped) {
        if (object.binary != nullptr) {
            append(attempt.faults, version_faults(object, objects_));
        }
    }
    // Symbols that a missing library or version would have brought are no news.
    if (!attempt.succeeded()) {
        return;
    }
    const Places own = closure_of(root);
    std::vector<const Object *> scope;
    for (size_t place = 0; place < objects_.size(); place++) {
        if (objects_[place].is_global || has(own, place)) {
            scope.push_back(&objects_[place]);
        }
    }
    for (size_t place = first_new; place < objects_.size(); place++) {
        if (objects_[place].binary != nullptr) {
            append(attempt.faults, symbol_faults(objects_[place], scope, search_.binds_now));
        }
    }
}

void Process::preload(const std::string &list, const std::string &reason, Attempt &attempt)
{
    for (const std::string &name : words(replace_all(list, ":", " "))) {
        Attempt own;
        if (const auto place = map(name, program, reason, own)) {
            objects_[program].dependencies.push_back(*place);
        }
        // The loader complains, and goes on.
        for (Fault &fault : own.faults) {
            fault.user = reason;
            fault.stops_load = false;
            attempt.faults.push_back(fault);
        }
    }
}

Attempt Process::start(const std::string &path)
{
    const FileSystem &files = system_->files();
    Attempt attempt;
    const Candidate file = system_->open(path);
    if (file.binary == nullptr) {
        attempt.faults.push_back({Fault::Kind::broken_file, "", path, path,
                                  file.problem.empty() ? "is for another architecture" : file.problem});
        return attempt;
    }
    const bool is_program = file.binary->is_program;
    // Only a program's $ORIGIN is where its links lead.
    const std::string own_path = is_program ? files.real_path(path).value_or(path) : path;
    objects_[program] = {file.binary, own_path, "given", "", {path, file.binary->soname}};
    is_secure_ = is_program && files.raises_privileges(path);
    if (!is_program) {
        objects_.push_back({nullptr, "its program", "presumed", "", {}, program, {}, true});
    } else if (!file.binary->is_dynamic) {
        return attempt;
    } else if (!file.binary->interpreter.empty() && search_.finds_others &&
               system_->interpreter().binary == nullptr) {
        attempt.faults.push_back({Fault::Kind::not_found, base_name(path), file.binary->interpreter});
    }
    preload(is_secure_ ? "" : search_.preload, "LD_PRELOAD", attempt);
    const std::string preload_file = "/etc/ld.so.preload";
    if (search_.finds_others && files.is_file(preload_file)) {
        for (const std::string &line : lines_of(files.read(preload_file))) {
            preload(line.substr(0, line.find('#')), preload_file, attempt);
        }
    }
    link(program, program, attempt);
    for (Object &object : objects_) {
        object.is_global = true;
    }
    return attempt;
}

Attempt Process::open(const std::string &name, const std::string &reason, Visibility visibility)
{
    const std::vector<Object> before = objects_;
    Attempt attempt;
    // The caller's RPATH does not serve what it opens, but the program's does.
    const auto root = map(name, program, reason, attempt);
    if (root) {
        link(before.size(), *root, attempt);
    }
    if (!root || !attempt.succeeded()) {
        objects_ = before;
    } else if (visibility == Visibility::global) {
        for (const size_t place : closure_of(*root)) {
            objects_[place].is_global = true;
        }
    }
    return attempt;
}

} // namespace ucxkit::audit
