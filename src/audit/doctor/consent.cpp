// Whether UCX is started.
#include "common/error.h"
#include "doctor/stages.h"

#include <unistd.h>

namespace ucxkit::audit {
namespace {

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

/// The libraries, and the files of settings, since those can name more of them.
Strings files_that_bring_code(const Situation &situation, const FileSystem &files)
{
    Strings paths = transformed(situation.node.ucx_confs, [](const auto &conf) { return conf.first; });
    for (const Object &object : situation.subject.process.objects()) {
        if (object.binary != nullptr && !(object.binary->is_program && object.user.empty())) {
            append(paths, {files.real_path(object.path).value_or(object.path), object.path});
        }
    }
    return paths;
}

/// The probe loads UCX into a copy of this program, which has its own loader and libraries.
std::string why_it_cannot_run(const Subject &subject, const FileSystem &files)
{
    const std::string self = files.real_path("/proc/self/exe").value_or("");
    if (!files.is_elf(self)) {
        return "";
    }
    const std::unique_ptr<Binary> own = files.open_binary(self, self);
    if (const std::string arch = subject.core("ucp")->binary->arch; own->arch != arch) {
        return "it is for " + arch;
    }
    const Binary *program = subject.process.objects().front().binary;
    const std::string loader = program == nullptr || !program->is_program ? "" : program->interpreter;
    if (!loader.empty() && files.real_path(loader) != files.real_path(own->interpreter)) {
        return "the program has a loader of its own, " + loader;
    }
    Process ours(*subject.system, search_steered_by(subject.environment));
    ours.start(self);
    for (const Object *object : subject.objects_for_ucx()) {
        if (const std::vector<Fault> faults = version_faults(*object, ours.objects()); !faults.empty()) {
            return faults.front().user + " needs a newer " + faults.front().library +
                   " than ucx-audit has; name its directory in LD_LIBRARY_PATH";
        }
    }
    return "";
}

} // namespace

std::string why_not_to_run(const Situation &situation, const Host &host)
{
    if (!host.run_trial) {
        return host.why_not_run;
    }
    if (!situation.subject.start.succeeded()) {
        return "its libraries do not load";
    }
    if (std::string reason = why_it_cannot_run(situation.subject, *host.files); !reason.empty()) {
        if (host.must_run) {
            throw InputError("doctor", "cannot start this UCX: " + reason + "; or give --no-run instead");
        }
        return reason;
    }
    for (const std::string &path :
         host.must_run ? Strings() : files_that_bring_code(situation, *host.files)) {
        if (const std::string part = foreign_part_of(*host.files, path); !part.empty()) {
            return part + " belongs to another user; add --run if you trust it";
        }
    }
    return "";
}

} // namespace ucxkit::audit
