#pragma once

#include "facts/names.h"
#include "loader/system.h"

#include <functional>

namespace ucxkit::audit {

/// Something that is wrong with a load.
struct Fault {
    enum class Kind { not_found, broken_file, lacks_version, lacks_symbols };

    Kind kind;
    /// The name of the file that has the need. Empty if `library` was asked for by its path.
    std::string user;
    /// What is needed. Empty for symbols.
    std::string library;
    /// The file that is broken, or lacks the version.
    std::string path = {};
    /// What is wrong with a broken file, or the newest of the versions that are lacking.
    std::string detail = {};
    Strings symbols = {};
    /// False if the load succeeds, and the process ends only when it calls one of the symbols.
    bool stops_load = true;
};

/// The words for it, which are the same in every command.
std::string describe(const Fault &fault);
std::string remedy_for(const Fault &fault);

/// Whether what is lacking is a part of UCX.
bool concerns_ucx(const Fault &fault);

/// A file in a process.
struct Object {
    /// Null for a library that is only presumed to be there.
    const Binary *binary = nullptr;
    /// As the loader spells it.
    std::string path;
    /// How it was found.
    std::string reason;
    /// The name of the file that first needed it.
    std::string user;
    /// The names under which it was asked for.
    Strings names;
    /// These two are places in Process::objects.
    size_t loader = 0;
    std::vector<size_t> dependencies = {};
    bool is_global = false;
};

/// The start of a program, or one call of dlopen.
struct Attempt {
    std::vector<Fault> faults;
    /// What it mapped, even if that was then undone.
    std::vector<Object> mapped;

    bool succeeded() const
    {
        return none_of(faults, [](const Fault &fault) { return fault.stops_load; });
    }
};

/// All that steers the search, besides the files.
struct Search {
    std::string library_path;
    std::string preload;
    bool binds_now = false;
    /// Files that are known to be in the process. Each serves for the sonames that its name starts with.
    Strings mapped;
    /// Searched before all else, for libraries that are not UCX's.
    Strings first_directories;
    /// Counts as if it were in the cache.
    std::string registered_directory;
    /// If false, libraries that are not UCX's are not looked for.
    bool finds_others = true;
    /// Tells which libraries count as present when they are not found.
    std::function<bool(const std::string &)> presumes = nullptr;
};

/// What glibc's loader would do, as ld.so(8) describes it: with symbol versions, nodeflib and secure mode.
/// A copy goes on apart from the original.
class Process {
public:
    enum class Visibility { local, global };

    /// An empty process: a program that needs nothing.
    Process(System &system, Search search);

    /// Starts a program, or opens a plug-in as a program would that gives it all but UCX's symbols.
    /// What was found stays in the process even if this fails.
    Attempt start(const std::string &path);
    /// dlopen. A failure leaves the process as it was.
    Attempt open(const std::string &name, const std::string &reason, Visibility visibility);

    /// The program comes first.
    const std::vector<Object> &objects() const { return objects_; }
    /// The first whose file is called libSTEM, with any suffix and ending.
    std::optional<Object> library(const std::string &stem) const;
    System &system() const { return *system_; }
    bool is_secure() const { return is_secure_; }

private:
    using Places = std::vector<size_t>;
    static constexpr size_t program = 0;

    Strings directories_in(const std::string &list, size_t owner) const;
    std::pair<Candidate, std::string> find(const std::string &name, size_t user) const;
    std::optional<size_t> map(const std::string &name, size_t user, const std::string &reason,
                              Attempt &attempt);
    void preload(const std::string &list, const std::string &reason, Attempt &attempt);
    void link(size_t first_new, size_t root, Attempt &attempt);
    Places closure_of(size_t root) const;

    System *system_;
    Search search_;
    std::vector<Object> objects_;
    bool is_secure_ = false;
};

/// A fault for each library that lacks a symbol version which `object` needs of it.
std::vector<Fault> version_faults(const Object &object, const std::vector<Object> &process);

/// The faults of the symbols that `object` needs, and that nothing in `scope` defines.
std::vector<Fault> symbol_faults(const Object &object, const std::vector<const Object *> &scope,
                                 bool binds_now);

} // namespace ucxkit::audit
