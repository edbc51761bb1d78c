// Whether and how UCX is started.
#include "doctor/start.h"

#include "common/error.h"
#include "common/private_directory.h"

#include <set>
#include <unistd.h>

namespace ucxkit::audit {
namespace {

using probe::Place;

/// The first that belongs to neither root nor this user, of the file and the directories above it. Or "".
std::string foreign_part_of(const FileSystem &files, const std::string &path)
{
    for (std::string part = path; part.size() > 1; part = directory_of(part)) {
        const unsigned owner = files.status_of(part).value_or(disk::Status()).owner;
        if (owner != 0 && owner != geteuid()) {
            return part;
        }
    }
    return "";
}

/// The probe loads UCX into a copy of this program.
std::string why_it_cannot_run(const Subject &subject, const FileSystem &files)
{
    const std::string self = "/proc/self/exe";
    const std::unique_ptr<Binary> own = files.is_elf(self) ? files.open_binary(self, self) : nullptr;
    const Binary *program = subject.process.objects().front().binary;
    const std::string arch = subject.core("ucp")->binary->arch;
    if (own && own->arch != arch) {
        return "it is for " + arch;
    }
    const std::string loader = program == nullptr || !program->is_program ? "" : program->interpreter;
    if (own && !loader.empty() && files.real_path(loader) != files.real_path(own->interpreter)) {
        return "the program has a loader of its own, " + loader;
    }
    return "";
}

/// What the loader would have brought in by the program's run path comes first.
Strings libraries_to_open(const Subject &subject)
{
    Strings paths;
    const std::vector<Object> &objects = subject.process.objects();
    for (auto object = objects.rbegin(); object != objects.rend(); ++object) {
        const bool is_programs = object->reason == "RPATH of " + base_name(objects.front().path);
        if (is_programs && objects.front().binary->is_program &&
            !parse_library_name(base_name(object->path))) {
            paths.push_back(object->path);
        }
    }
    for (const char *stem : {"ucm", "ucs", "uct", "ucp"}) {
        paths.push_back(subject.core(stem).value_or(Object()).path);
    }
    return paths;
}

/// For each module that the user lets load, its name and those of its parents. One that links others comes
/// after them, since it brings their faults along.
Strings modules_one_by_one(const Situation &situation)
{
    std::set<std::pair<ptrdiff_t, std::string>> ordered;
    for (const Object &object : situation.subject.process.objects()) {
        const std::string stem = stem_of(object.path);
        if (object.binary != nullptr && is_module_file(base_name(object.path)) &&
            !has(situation.delivery.unselected, stem)) {
            const Strings &needed = object.binary->needed;
            ordered.emplace(std::count_if(needed.begin(), needed.end(), is_module_file),
                            replace_all(stem.substr(stem.find('_') + 1), "_", ","));
        }
    }
    return transformed(ordered, [](const auto &module) { return module.second; });
}

} // namespace

std::string why_not_to_run(const Subject &subject, const Host &host)
{
    if (!host.run_trial) {
        return host.why_not_run;
    }
    if (!subject.start.succeeded()) {
        return "its libraries do not load";
    }
    if (std::string reason = why_it_cannot_run(subject, *host.files); !reason.empty()) {
        if (host.must_run) {
            throw InputError("--run", "cannot start this UCX: " + reason + "; leave that option out");
        }
        return reason;
    }
    for (const Object &object : host.must_run ? std::vector<Object>() : subject.process.objects()) {
        const std::string real = host.files->real_path(object.path).value_or(object.path);
        const bool is_program =
            object.binary == nullptr || (object.binary->is_program && object.user.empty());
        for (const std::string &path : is_program ? Strings() : Strings{real, object.path}) {
            if (const std::string part = foreign_part_of(*host.files, path); !part.empty()) {
                return part + " belongs to another user; add --run if you trust it";
            }
        }
    }
    return "";
}

probe::Trial run_trial(const Situation &situation, const Host &host, probe::Plan plan)
{
    plan.libraries = libraries_to_open(situation.subject);
    plan.prefix = situation.subject.is_open_mpi() ? "MPI" : "";
    // A process that crashes or is killed can leave the files of its shared memory behind.
    std::optional<PrivateDirectory> directory;
    const std::string parent = situation.value_of("UCX_POSIX_DIR");
    if (host.is_this_process && disk::is_directory(parent) && access(parent.c_str(), W_OK) == 0) {
        plan.variables["UCX_POSIX_DIR"] = plan.variables["MPI_UCX_POSIX_DIR"] =
            directory.emplace(parent).path();
    }
    return host.run_trial(plan);
}

probe::Trial try_ucx(const Situation &situation, const Host &host)
{
    probe::Plan plan;
    plan.routes = {
        {Place::node, false}, {Place::node, true}, {Place::network, false}, {Place::network, true}};
    plan.modules = modules_one_by_one(situation);
    probe::Trial trial = run_trial(situation, host, plan);
    plan.modules.clear();
    for (const std::string &memory : trial.failure ? Strings() : trial.gpu_memories) {
        plan.memory = memory;
        const probe::Trial on_gpu = run_trial(situation, host, plan);
        append(trial.journeys, on_gpu.journeys);
        if (on_gpu.failure) {
            trial.gpu_failures[memory] = *on_gpu.failure;
        }
    }
    return trial;
}

} // namespace ucxkit::audit
