#include "doctor/checkup.h"

namespace ucxkit::audit {

const RegisteredFinding small_dev_shm_finding(Topic::node, [](Checkup &checkup) {
    constexpr uint64_t advised_bytes = 1U << 30U;
    const SharedMemory memory = checkup.node.memory.value.value_or(SharedMemory());
    const uint64_t size = memory.directory.value_or(disk::Status()).total_bytes;
    const auto uses_it = [](const Transport &each) { return each.name == "posix" && !each.obstacle; };
    if (size != 0 && size < advised_bytes && any_of(checkup.transports, uses_it)) {
        checkup.report(Severity::note,
                       "/dev/shm holds " + size_in_words(size) + ", and each process takes 8 MiB or more",
                       "UCX advises --shm-size 8g for a container");
    }
});

} // namespace ucxkit::audit
