#include "common/tuned_entries.h"
#include "doctor/checkup.h"

namespace ucxkit::audit {

/// They can harm another program, whether or not this UCX on this CPU takes them.
const RegisteredFinding harmful_entries_finding(Topic::conf_files, [](Checkup &checkup) {
    const Texts &confs = checkup.node.ucx_confs;
    // UCX may reach one file by several ways.
    for (const auto &[path, text] : std::map<std::string, std::string>(confs.begin(), confs.end())) {
        for (const tuned::Entry &entry : tuned::entries_in(text)) {
            const Setting setting{entry.name, entry.value, path + ":" + std::to_string(entry.line)};
            if (const std::string harm = tuned::harm_of(entry); !harm.empty()) {
                checkup.report(Severity::warning, describe(setting) + ", in an entry of ucx-tune, " + harm,
                               entry.is_edited
                                   ? "delete that line; ucx-tune keeps it, since it may have been edited"
                                   : "delete that line, or run ucx-tune --output " + path);
            }
        }
    }
});

} // namespace ucxkit::audit
