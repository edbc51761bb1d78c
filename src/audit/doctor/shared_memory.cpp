// What the transports within one node need.
#include "doctor/reach.h"

#include <linux/capability.h>

namespace ucxkit::audit {
namespace {

/// A process takes a little over 8 MiB for its receive buffers, in segments of a little over 4.
constexpr uint64_t bytes_for_a_process = 9U << 20U;
constexpr uint64_t segment_bytes = 5U << 20U;

constexpr const char *enlarge_directory = "mount -o remount,size=8g /dev/shm; for a container, --shm-size 8g";

std::optional<Obstacle> posix_obstacle(const Situation &situation, const SharedMemory &memory)
{
    if (!has(Strings{"", "/dev/shm"}, situation.value_of("UCX_POSIX_DIR"))) {
        return unknown_at(Step::device, "UCX_POSIX_DIR names a directory that is not examined");
    }
    const std::optional<disk::Status> &directory = memory.directory;
    if (!directory) {
        return Obstacle{Step::device, "there is no /dev/shm", "mount a tmpfs there"};
    }
    // There must be room for two, and the second does without posix if it finds less than this setting.
    const uint64_t least_size =
        bytes_for_a_process +
        std::max(bytes_in(situation.value_of("UCX_POSIX_SHM_MIN_SIZE")).value_or(0), bytes_for_a_process);
    if (directory->total_bytes != 0 && directory->total_bytes < least_size) {
        return Obstacle{Step::device, "/dev/shm holds only " + size_in_words(directory->total_bytes),
                        enlarge_directory};
    }
    if (directory->total_bytes != 0 && directory->free_bytes < least_size) {
        return Obstacle{Step::device, "/dev/shm is full",
                        std::string("remove what is stale there, or ") + enlarge_directory};
    }
    const std::optional<Rights> &rights = situation.node.rights.value;
    if (rights && !rights->may_read_and_write(*directory)) {
        return Obstacle{Step::permitted, "this user may not write in /dev/shm",
                        "chmod 1777 /dev/shm, and mount it read-write"};
    }
    return std::nullopt;
}

std::optional<Obstacle> sysv_obstacle(const SharedMemory &memory)
{
    if (const uint64_t most = memory.most_segment_bytes.value_or(segment_bytes); most < segment_bytes) {
        return Obstacle{Step::permitted, "kernel.shmmax is " + size_in_words(most),
                        "sysctl kernel.shmmax=8589934592"};
    }
    return std::nullopt;
}

/// `module` is null if its file cannot be read.
std::optional<Obstacle> peer_memory_obstacle(const SharedMemory &memory, const Rights &rights,
                                             const Binary *module)
{
    const bool asks_for_capability = module != nullptr && has(module->imports, "ucs_sys_get_proc_cap");
    const std::string scope = memory.ptrace_scope.value_or("0");
    const std::string reason = "kernel.yama.ptrace_scope is " + scope;
    const std::string remedy = "sysctl kernel.yama.ptrace_scope=1";
    if (scope == "3") {
        return Obstacle{
            Step::permitted, reason + ", so no process may read another's memory",
            "put kernel.yama.ptrace_scope=1 in /etc/sysctl.d and reboot, since 3 cannot be undone"};
    }
    if (scope == "2" && !asks_for_capability) {
        return Obstacle{Step::permitted,
                        reason + ", and this UCX was built without the means to ask for CAP_SYS_PTRACE",
                        remedy};
    }
    if (scope == "2" && (rights.capabilities >> CAP_SYS_PTRACE & 1U) == 0) {
        return Obstacle{Step::permitted, reason + ", and the process lacks CAP_SYS_PTRACE",
                        remedy + "; for a container, --cap-add SYS_PTRACE"};
    }
    if (rights.has_seccomp_filter) {
        return Obstacle{Step::permitted,
                        "the process has a seccomp filter, which may forbid process_vm_writev",
                        "start the container with --cap-add SYS_PTRACE", false};
    }
    return std::nullopt;
}

} // namespace

Reach reach_shared_memory(const Situation &situation, const std::string &transport)
{
    const auto &[memory, why_unknown] = situation.node.memory;
    if (!memory) {
        return {unknown_at(Step::device, why_unknown)};
    }
    return {transport == "posix" ? posix_obstacle(situation, *memory) : sysv_obstacle(*memory), true};
}

Reach reach_peer_memory(const Situation &situation, const std::string &stem)
{
    const Node &node = situation.node;
    if (!node.memory.value || !node.rights.value) {
        return {unknown_at(Step::permitted, node.memory.value ? node.rights.evidence : node.memory.evidence)};
    }
    const Binary *module = value_or(situation.delivery.libraries, stem, nullptr);
    return {peer_memory_obstacle(*node.memory.value, *node.rights.value, module), true};
}

} // namespace ucxkit::audit
