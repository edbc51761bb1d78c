// How UCX is started.
#include "doctor/start.h"

#include "common/error.h"

#include <set>

namespace ucxkit::audit {
namespace {

using probe::Place;

/// What UCX gets through the program's run path comes first.
Strings libraries_to_open(const Subject &subject)
{
    Strings paths;
    for (const Object *object : subject.objects_for_ucx()) {
        const bool is_by_program =
            contains(object->reason, "PATH of ") && stem_of(words(object->reason).back()).empty();
        if (is_by_program && stem_of(object->path).empty()) {
            paths.insert(paths.begin(), object->path);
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

PreparedPlan::PreparedPlan(const Situation &situation, const Host &host)
{
    libraries = libraries_to_open(situation.subject);
    prefix = situation.subject.is_open_mpi() ? "MPI" : "";
    limit = host.run_limit;
    try {
        const std::string parent = situation.value_of("UCX_POSIX_DIR");
        if (host.is_this_process && !parent.empty()) {
            variables["UCX_POSIX_DIR"] = directory_.emplace(parent).path();
        }
    } catch (const InputError &) {
        // UCX then meets the same fault, and tells of it.
    }
}

probe::Trial try_ucx(const Situation &situation, const Host &host)
{
    PreparedPlan plan(situation, host);
    plan.routes = {
        {Place::node, false}, {Place::node, true}, {Place::network, false}, {Place::network, true}};
    plan.modules = modules_one_by_one(situation);
    probe::Trial trial = host.run_trial(plan);
    plan.modules.clear();
    for (const std::string &memory : trial.failure ? Strings() : trial.gpu_memories) {
        plan.memory = memory;
        const probe::Trial on_gpu = host.run_trial(plan);
        append(trial.journeys, on_gpu.journeys);
        if (on_gpu.failure) {
            trial.gpu_failures[memory] = *on_gpu.failure;
        }
    }
    return trial;
}

} // namespace ucxkit::audit
