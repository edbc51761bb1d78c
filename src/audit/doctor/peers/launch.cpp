#include "doctor/peers/launch.h"

#include "common/error.h"
#include "doctor/peers/links.h"

#include <sys/socket.h>

namespace ucxkit::audit {
namespace {

struct Launcher {
    const char *rank;
    const char *size;
    /// The variables that together name a launch.
    const char *names;
};

/// Slurm comes last, because mpirun inside a job leaves its variables there.
constexpr std::array launchers = {
    Launcher{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE",
             "PMIX_NAMESPACE OMPI_MCA_orte_precondition_transports"},
    Launcher{"PMI_RANK", "PMI_SIZE", "PMI_JOBID I_MPI_HYDRA_UUID"},
    Launcher{"SLURM_PROCID", "SLURM_NTASKS", "SLURM_CLUSTER_NAME SLURM_JOB_ID SLURM_STEP_ID"},
};

/// -1 unless it is a number of ranks.
int count_in(const std::string &text)
{
    const bool is_number = !text.empty() && std::all_of(text.begin(), text.end(), is_digit);
    const long number = strtol(text.c_str(), nullptr, 10);
    return is_number && number <= most_ranks ? static_cast<int>(number) : -1;
}

/// MPICH sets no variable for that, but each of its proxies has mpirun's address on its command line.
/// To ask over PMI_FD would take that socket from an MPI program which runs next.
std::string name_by_hydra(const Environment &environment)
{
    ucred proxy{};
    socklen_t size = sizeof proxy;
    getsockopt(count_in(value_in(environment, "PMI_FD")), SOL_SOCKET, SO_PEERCRED, &proxy, &size);
    const std::string file = "/proc/" + std::to_string(proxy.pid) + "/cmdline";
    const Strings arguments = split(disk::is_file(file) ? disk::read(file) : "", '\0');
    const auto option = std::find(arguments.begin(), arguments.end(), "--control-port");
    return arguments.end() - option < 2 ? "" : option[1];
}

} // namespace

Launch launch_in(const Environment &environment)
{
    const Launcher *launcher =
        find_first(launchers, [&](const Launcher &each) { return environment.count(each.rank) != 0; });
    if (launcher == nullptr) {
        throw InputError("--peers", "needs a launcher; start ucx-audit with srun or mpirun");
    }
    Launch launch{count_in(value_in(environment, launcher->rank)),
                  count_in(value_in(environment, launcher->size)), ""};
    if (launch.rank < 0 || launch.rank >= launch.size) {
        throw InputError("--peers", std::string(launcher->rank) + " is not a number below " + launcher->size +
                                        "; start ucx-audit with srun or mpirun");
    }
    Strings parts;
    for (const std::string &variable : words(launcher->names)) {
        if (environment.count(variable) != 0) {
            parts.push_back(environment.at(variable));
        }
    }
    launch.name = parts.empty() ? name_by_hydra(environment) : join(parts, "-");
    return launch;
}

std::vector<std::optional<int>> partners_of(int rank, int size)
{
    std::vector<std::optional<int>> partners;
    for (int bit = 1; bit < size; bit *= 2) {
        partners.push_back((rank ^ bit) < size ? std::optional(rank ^ bit) : std::nullopt);
    }
    const int neighbour = rank % 2 == 1 ? rank + 1 : rank - 1;
    partners.push_back(neighbour >= 0 && neighbour < size ? std::optional(neighbour) : std::nullopt);
    return partners;
}

} // namespace ucxkit::audit
