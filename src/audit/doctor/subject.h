#pragma once

#include "facts/install.h"
#include "loader/settings.h"

namespace ucxkit::audit {

/// The UCX that doctor examines, as it is in a process that has not yet loaded its modules.
class Subject {
public:
    /// Each throws InputError if it finds no UCX. `files` must outlive the subject.
    static Subject in_libdir(const FileSystem &files, const std::string &libdir,
                             const Environment &environment);
    /// `mapped` are the files that are in the program, if it is running.
    static Subject of_program(const FileSystem &files, const std::string &program,
                              const Environment &environment, const Strings &mapped = {});
    /// The libucp that a program with no run path would get.
    static Subject by_default(const FileSystem &files, const Environment &environment);

    /// One of the four libraries, all of which are there unless a fault in `start` says why not.
    std::optional<Object> core(const std::string &stem) const { return process.library(stem); }

    /// UCX's libraries and modules, and all that they need, in the order in which they were loaded.
    std::vector<const Object *> objects_for_ucx() const;
    /// Whether the program has a file whose name matches, such as "libjvm.so".
    bool has_file(const std::string &pattern) const;

    /// NIXL asks UCX for peer error handling.
    bool is_nixl() const { return has_file("libnixl.so*") || has_file("libplugin_UCX.so"); }
    bool is_open_mpi() const { return has_file("libopen-pal.so*"); }

    Environment environment;
    /// The files that are known to be in the process.
    Strings mapped;
    std::string current_directory = ".";
    std::unique_ptr<System> system;
    Process process;
    Attempt start;

private:
    Subject(const FileSystem &files, const Binary &sample, Environment environment, const Strings &mapped);
};

} // namespace ucxkit::audit
