#include "doctor/subject.h"

#include "common/error.h"
#include "loader/program_loading.h"

#include <set>

namespace ucxkit::audit {
namespace {

Search search_with(const Environment &environment, const Strings &mapped)
{
    Search search = search_steered_by(environment);
    search.mapped = mapped;
    return search;
}

/// Takes the faults of an attempt if it tried to bring UCX in.
void add_faults_about_ucx(const Attempt &attempt, Attempt &start)
{
    const auto is_ucp = [](const Object &object) { return stem_of(object.path) == "ucp"; };
    if (any_of(attempt.mapped, is_ucp) || any_of(attempt.faults, concerns_ucx)) {
        append(start.faults, attempt.faults);
    }
}

} // namespace

Subject::Subject(const FileSystem &files, const Binary &sample, Environment environment,
                 const Strings &mapped)
    : environment(std::move(environment)), mapped(mapped),
      system(std::make_unique<System>(files, sample.arch, sample.is_program ? sample.interpreter : "")),
      process(*system, search_with(this->environment, mapped))
{
}

std::vector<const Object *> Subject::objects_for_ucx() const
{
    const std::vector<Object> &objects = process.objects();
    std::set<const Object *> found;
    const std::function<void(const Object &)> add = [&](const Object &object) {
        if (object.binary != nullptr && found.insert(&object).second) {
            for (const size_t place : object.dependencies) {
                add(objects[place]);
            }
        }
    };
    for (const Object &object : objects) {
        if (!stem_of(object.path).empty()) {
            add(object);
        }
    }
    return {found.begin(), found.end()};
}

bool Subject::has_file(const std::string &pattern) const
{
    const auto is_it = [&](const std::string &path) { return matches(pattern, base_name(path)); };
    return any_of(mapped, is_it) ||
           any_of(process.objects(), [&](const Object &object) { return is_it(object.path); });
}

Subject Subject::in_libdir(const FileSystem &files, const std::string &libdir, const Environment &environment)
{
    // The list is sorted, so a soname's link comes before the file that it leads to.
    Strings libraries;
    for (const std::string &file : files.list(libdir)) {
        const auto name = parse_library_name(file);
        if (name && name->is_core() && starts_with(name->extension, ".so.")) {
            libraries.push_back(libdir + "/" + file);
        }
    }
    const std::string *ucp =
        find_first(libraries, [](const std::string &path) { return stem_of(path) == "ucp"; });
    if (ucp == nullptr) {
        throw InputError(libdir, "has no shared libucp; doctor cannot tell what a static UCX is linked with");
    }
    Subject subject(files, *files.open_binary(*ucp, *ucp), environment, libraries);
    subject.start = subject.process.start(*ucp);
    return subject;
}

Subject Subject::by_default(const FileSystem &files, const Environment &environment)
{
    const std::string shell = "/bin/sh";
    const std::string name = "libucp.so.0";
    if (files.is_elf(shell)) {
        Subject subject(files, *files.open_binary(shell, shell), environment, {});
        const Attempt attempt = subject.process.open(name, "the default", Process::Visibility::global);
        if (!attempt.mapped.empty()) {
            return of_program(files, attempt.mapped.front().path, environment);
        }
    }
    // A conda environment or a module may set PATH alone.
    for (const std::string &directory : split(value_in(environment, "PATH"), ':')) {
        if (files.is_elf(directory + "/ucx_info")) {
            return of_program(files, directory + "/ucx_info", environment);
        }
    }
    throw InputError(name, "is not found by this shell, nor is ucx_info; name a prefix or a program");
}

Subject Subject::of_program(const FileSystem &files, const std::string &program,
                            const Environment &environment, const Strings &mapped)
{
    Subject subject(files, *files.open_binary(program, program), environment, mapped);
    add_faults_about_ucx(subject.process.start(program), subject.start);
    for (const std::string &path : mapped) {
        if (stem_of(path) == "ucp" && !subject.core("ucp")) {
            add_faults_about_ucx(subject.process.open(path, "loaded", Process::Visibility::global),
                                 subject.start);
        }
    }
    if (!subject.core("ucp")) {
        Attempt plugins;
        for (const PluginLoad &plugin : load_plugins(subject.process, environment)) {
            add_faults_about_ucx(plugin.attempt, plugins);
        }
        // One plug-in that gets UCX is enough.
        subject.start = subject.core("ucp") || plugins.faults.empty() ? subject.start : plugins;
    }
    if (!subject.core("ucp") && subject.start.succeeded()) {
        throw InputError(
            program, "loads no libucp, as far as its files show; name the prefix, or use --pid once it runs");
    }
    return subject;
}

} // namespace ucxkit::audit
