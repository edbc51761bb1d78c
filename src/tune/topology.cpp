#include "tune/topology.h"

#include <fstream>
#include <glob.h>
#include <sched.h>

namespace ucxkit::tune {
namespace {

/// Each text is equal for the cores that share that part. It is empty for all if the kernel does not tell.
struct Place {
    int core;
    std::string threads;
    std::string cache;
    std::string numa_node;
    std::string socket;
};

std::string first_word_of(const std::string &path)
{
    std::string word;
    std::ifstream(path) >> word;
    return word;
}

Place place_of(int core, const std::string &directory)
{
    const std::string cpu = directory + "/cpu" + std::to_string(core);
    glob_t nodes{};
    const bool has_node = glob((cpu + "/node[0-9]*").c_str(), 0, nullptr, &nodes) == 0;
    const std::string node = has_node ? nodes.gl_pathv[0] + cpu.size() : "";
    globfree(&nodes);
    // The first three caches are the two of level 1, and that of level 2.
    return {core, first_word_of(cpu + "/topology/thread_siblings_list"),
            first_word_of(cpu + "/cache/index3/shared_cpu_list"), node,
            first_word_of(cpu + "/topology/physical_package_id")};
}

Distance distance_between(const Place &one, const Place &other)
{
    return one.socket != other.socket         ? Distance::socket
           : one.numa_node != other.numa_node ? Distance::numa
           : one.cache != other.cache         ? Distance::cache
                                              : Distance::near;
}

} // namespace

std::vector<int> allowed_cores()
{
    cpu_set_t allowed{};
    sched_getaffinity(0, sizeof allowed, &allowed);
    std::vector<int> cores;
    for (int core = 0; core < CPU_SETSIZE; core++) {
        if (CPU_ISSET(core, &allowed)) {
            cores.push_back(core);
        }
    }
    return cores;
}

std::map<Distance, Cores> pairs_among(const std::vector<int> &cores, const std::string &directory)
{
    std::vector<Place> earlier;
    std::map<Distance, Cores> pairs;
    for (const int core : cores) {
        const Place place = place_of(core, directory);
        for (const Place &other : earlier) {
            if (place.threads.empty() || place.threads != other.threads) {
                pairs.emplace(distance_between(other, place), Cores{other.core, core});
            }
        }
        earlier.push_back(place);
    }
    if (pairs.empty() && cores.size() > 1) {
        pairs[Distance::near] = {cores[0], cores[1]};
    }
    return pairs;
}

bool can_cores_move()
{
    std::ifstream facts("/proc/cpuinfo");
    std::string word;
    while (facts >> word && word != "hypervisor") {
    }
    return word == "hypervisor";
}

} // namespace ucxkit::tune
