#include "loader/tree_loading.h"

#include "loader/module_loader.h"

namespace ucxkit::audit {
namespace {

using Visibility = Process::Visibility;

class TreeLoader {
public:
    TreeLoader(const Install &install, const Strings &library_path, bool packaged)
        : install_(install), placement_(install), files_(placement_.files()),
          system_(files_, install.sample().arch, ""), libdir_(placement_.path_of(install.libdir))
    {
        const auto finds_libc = [&] {
            return system_.open(system_.cached_path_of("libc.so.6")).binary != nullptr ||
                   system_.find_in(system_.default_directories(), "libc.so.6").binary != nullptr;
        };
        // This machine's libraries say nothing of the one that a package or a cross build is for.
        loading.knows_machine = !packaged && install.tree.machine() != nullptr && finds_libc();
        search_.finds_others = loading.knows_machine;
        search_.first_directories = library_path;
        search_.registered_directory = placement_.awaits_ldconfig() ? libdir_ : "";
        search_.presumes = [this](const std::string &name) { return may_be_absent(name); };
        for (const std::string &directory : library_path) {
            if (install.tree.files().real_path(directory) == install.tree.locate(install.libdir) ||
                directory == libdir_) {
                search_.library_path = libdir_;
            }
        }
    }

    /// A program may link any one of them, and get the rest through it. libucm cannot stand alone.
    void try_libraries()
    {
        for (const char *stem : {"uct", "ucs", "ucs_signal"}) {
            Process process(system_, search_);
            open_library(process, stem);
        }
        Process process(system_, search_);
        const bool is_whole =
            all_of(core_libraries, [&](const char *stem) { return open_library(process, stem); });
        if (is_whole && loading.foreign.empty()) {
            try_modules(process);
            whole_ = process;
        }
    }

    void try_programs()
    {
        for (const Binary *binary : install_.binaries()) {
            const std::string &path = install_.path_of(*binary);
            if (binary->is_program && binary->arch == install_.sample().arch) {
                Process process(system_, search_);
                if (record(process.start(placement_.path_of(path))) && whole_ &&
                    base_name(path) == "ucx_perftest") {
                    try_modules(process);
                }
            }
        }
    }

    /// Such as one whose parent is in another package.
    void try_remaining_modules()
    {
        for (const std::string &stem : install_.module_stems) {
            const Binary &module = *install_.library(stem);
            if (whole_ && !module.is_archive && tried_.count(stem) == 0) {
                Process process = *whole_;
                record(
                    process.open(placement_.path_of(install_.path_of(module)), "module", Visibility::local));
            }
        }
    }

    TreeLoading loading;

private:
    bool may_be_absent(const std::string &library) const
    {
        if (const auto ours = parse_library_name(library)) {
            return ours->is_module() && install_.tree.is_split_package() &&
                   install_.library(ours->stem) == nullptr;
        }
        return !loading.knows_machine || is_driver_library(library);
    }

    /// Returns false if it fails to load.
    bool open_library(Process &process, const std::string &stem)
    {
        const Binary *library = install_.library(stem);
        if (library == nullptr || library->is_archive || process.library(stem)) {
            return true;
        }
        return record(
            process.open(placement_.path_of(install_.path_of(*library)), "linked", Visibility::global));
    }

    void try_modules(Process &process)
    {
        for (const ModuleLoad &module : load_modules(process, {}, ModuleOrder::worst)) {
            // What fails in another install's directory is no fault of this tree.
            if (module.attempt && (!module.is_in_compiled_directory || module.attempt->succeeded())) {
                record(*module.attempt);
            }
            if (module.attempt && !module.is_in_compiled_directory) {
                tried_.insert(module.stem);
            }
        }
    }

    bool is_in_tree(const std::string &name, const std::string &real_path) const
    {
        return real_path == files_.real_path(libdir_ + "/" + name) ||
               real_path == files_.real_path(libdir_ + "/ucx/" + name) ||
               is_within(real_path, files_.real_path(libdir_).value_or(libdir_) + "/glibc-hwcaps");
    }

    bool record(const Attempt &attempt)
    {
        for (const Object &object : attempt.mapped) {
            const std::string name = base_name(object.path);
            if (object.binary == nullptr) {
                loading.presumed.push_back({object.user, name, ""});
                continue;
            }
            const std::string real_path = files_.real_path(object.path).value_or(object.path);
            if (!parse_library_name(name)) {
                loading.others.push_back({object.user, name, real_path});
            } else if (!is_in_tree(name, real_path)) {
                loading.foreign.push_back({object.user, name, real_path});
            }
        }
        append(loading.faults, attempt.faults);
        return attempt.succeeded();
    }

    const Install &install_;
    Placement placement_;
    const FileSystem &files_;
    System system_;
    std::string libdir_;
    Search search_;
    /// A process with all of the tree's libraries, if they load.
    std::optional<Process> whole_;
    /// The stems of the modules that UCX would open.
    std::set<std::string> tried_;
};

} // namespace

TreeLoading loading_of_tree(const Install &install, const Strings &library_path, bool packaged)
{
    TreeLoader loader(install, library_path, packaged);
    loader.try_libraries();
    loader.try_programs();
    loader.try_remaining_modules();
    return loader.loading;
}

} // namespace ucxkit::audit
