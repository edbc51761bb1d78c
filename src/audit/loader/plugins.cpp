#include "loader/program_loading.h"

namespace ucxkit::audit {
namespace {

using Visibility = Process::Visibility;

/// The sonames of the library that a launcher's ranks would link; none for another program.
Strings mpi_libraries_of(const std::string &program)
{
    const std::string name = base_name(program);
    if (contains(name, "hydra")) {
        return {"libmpich.so.12", "libmpi.so.12"};
    }
    const Strings launchers{"mpirun", "mpiexec", "orterun", "prterun", "prte", "oshrun"};
    return has(launchers, name.substr(0, name.find('.'))) ? Strings{"libmpi.so.40"} : Strings();
}

void load_launchers_library(Process &process, std::vector<PluginLoad> &loads)
{
    const std::string program = process.objects().front().path;
    const Strings names = mpi_libraries_of(program);
    // The compiler wrappers give a rank a run path to the launcher's own prefix.
    const std::string prefix = directory_of(directory_of(program));
    for (const std::string &directory : {prefix + "/lib/", prefix + "/lib64/", std::string()}) {
        for (const std::string &name : names) {
            const Attempt attempt = process.open(directory + name, "the MPI library of " + base_name(program),
                                                 Visibility::global);
            if (!attempt.mapped.empty()) {
                return loads.push_back({name, attempt});
            }
        }
    }
}

Strings open_mpi_directories(const FileSystem &files, const Object &pal, const Environment &environment)
{
    for (const char *name :
         {"OMPI_MCA_mca_base_component_path", "OMPI_MCA_mca_component_path", "OPAL_PKGLIBDIR"}) {
        if (environment.count(name) != 0) {
            return split(environment.at(name), ':');
        }
    }
    // Debian numbers the directory, and keeps it below a libdir of its own.
    const std::string mark = "${libdir}/";
    const std::string libdir = directory_of(files.real_path(pal.path).value_or(pal.path));
    for (const std::string &text : pal.binary->strings_with(mark + "openmpi")) {
        for (const std::string &parent : {libdir + "/", libdir + "/openmpi/lib/"}) {
            const std::string directory = parent + text.substr(text.find(mark) + mark.size());
            if (files.is_directory(directory)) {
                return {directory};
            }
        }
    }
    return {};
}

/// A plug-in is called mca_FRAMEWORK_COMPONENT.so.
bool leads_to_ucx(const std::string &file, bool has_shmem)
{
    const Strings parts = split(file, '_');
    const bool is_for_shmem = parts.size() > 1 && has(Strings{"atomic", "scoll", "spml", "sshmem"}, parts[1]);
    return parts.front() == "mca" && has(Strings{"ucx.so", "uct.so", "ucc.so", "hcoll.so"}, parts.back()) &&
           (has_shmem || !is_for_shmem);
}

void load_open_mpi_plugins(Process &process, const Environment &environment, std::vector<PluginLoad> &loads)
{
    const FileSystem &files = process.system().files();
    const std::optional<Object> pal = process.library("open-pal");
    for (const std::string &directory : pal ? open_mpi_directories(files, *pal, environment) : Strings()) {
        Strings names = files.list_as_stored(directory);
        // Open MPI opens btl before pml, and that before the rest. The first to need UCX decides which.
        const auto rank = [](const std::string &name) {
            return std::make_tuple(!starts_with(name, "mca_btl_"), !starts_with(name, "mca_pml_"), name);
        };
        std::sort(names.begin(), names.end(),
                  [&](const std::string &a, const std::string &b) { return rank(a) < rank(b); });
        for (const std::string &name : names) {
            if (leads_to_ucx(name, process.library("oshmem").has_value())) {
                loads.push_back(
                    {name, process.open(directory + "/" + name, "plug-in of Open MPI", Visibility::global)});
            }
        }
    }
}

} // namespace

std::vector<PluginLoad> load_plugins(Process &process, const Environment &environment)
{
    std::vector<PluginLoad> loads;
    load_launchers_library(process, loads);
    load_open_mpi_plugins(process, environment, loads);
    const std::optional<Object> ucc = process.library("ucc");
    const std::string path = ucc ? directory_of(ucc->path) + "/ucc/libucc_tl_ucp.so" : "";
    if (process.system().files().is_file(path)) {
        loads.push_back({base_name(path), process.open(path, "plug-in of UCC", Visibility::local)});
    }
    return loads;
}

} // namespace ucxkit::audit
