#include "doctor/checkup.h"

namespace ucxkit::audit {

/// These change no path, and UCX does not warn of them.
const RegisteredFinding slow_settings_finding(Topic::node, [](Checkup &checkup) {
    const auto warn_if_off = [&](const char *name, const char *loss) {
        if (checkup.settings.find(name) != nullptr && checkup.is_off(name)) {
            checkup.report(Severity::warning, describe(*checkup.settings.find(name)) + loss,
                           "remove that setting");
        }
    };
    if (any_of(checkup.transports, sends_over_adapter)) {
        for (const char *name : {"UCX_MEM_MMAP_HOOK_MODE", "UCX_MEM_EVENTS", "UCX_RCACHE_ENABLE"}) {
            warn_if_off(name,
                        " turns off the registration cache, so large messages over the adapter are slow");
        }
    }
    const Setting *bandwidth = checkup.settings.find("UCX_CMA_BW");
    if (checkup.minor == 18 && bandwidth != nullptr && checkup.settings.find("UCX_RNDV_THRESH") == nullptr) {
        checkup.report(Severity::warning,
                       describe(*bandwidth) +
                           " can make UCX 1.18 buffer early messages of hundreds of MiB whole",
                       "remove that setting for this UCX");
    }
    const auto is_between_gpus = [](const Transport &each) {
        return !each.obstacle && ends_with(each.name, "_ipc");
    };
    if (checkup.minor >= 19 && any_of(checkup.transports, is_between_gpus)) {
        warn_if_off("UCX_PROTO_ENABLE", " takes UCX's old protocols, which can be far slower between GPUs");
    }
});

} // namespace ucxkit::audit
