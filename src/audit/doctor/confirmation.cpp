#include "doctor/doctor.h"
#include "probe/questions.h"

namespace ucxkit::audit {
namespace {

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

} // namespace

void confirm_by_running(const Subject &subject, std::chrono::seconds limit, Diagnosis &diagnosis)
{
    const Strings libraries = libraries_to_open(subject);
    Strings &confirmed = diagnosis.confirmed.emplace();
    for (Transport &transport : diagnosis.transports) {
        const bool is_blocked = transport.is_blocked();
        const std::optional<Step> step = transport.obstacle.value_or(Obstacle()).step;
        const bool is_up_to_the_node = step == Step::device || step == Step::permitted;
        if (transport.is_left_out || !transport.carries_data() ||
            (is_blocked && !(is_up_to_the_node && transport.has_hardware))) {
            continue;
        }
        const auto failure = probe::failure_to_open(libraries, transport.name, limit);
        if (failure.has_value() == is_blocked) {
            confirmed.push_back(transport.name);
            transport.obstacle = is_blocked ? transport.obstacle : std::nullopt;
        } else if (failure) {
            transport.obstacle = {std::nullopt, "UCX could not open it: " + *failure,
                                  "run 'ucx_info -d' with UCX_LOG_LEVEL=debug for more"};
        } else {
            // One process may get by where a job does not, as with little locked memory, so it stays stopped.
            diagnosis.findings.push_back({"run", Severity::note,
                                          "UCX opened " + transport.name + " in one process all the same",
                                          "it may still fail once it carries messages"});
        }
    }
}

} // namespace ucxkit::audit
