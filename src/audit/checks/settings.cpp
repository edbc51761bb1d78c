#include "checks/check.h"
#include "common/tuned_entries.h"

#include <fmt/format.h>

namespace ucxkit::audit {

/// A package would carry them to every node.
const RegisteredCheck settings_check("settings", [](Check &check) {
    const Tree &tree = check.install.tree;
    const std::string prefix = check.install.prefix;
    std::set<std::string> seen;
    for (const std::string &path :
         {prefix + "/etc/ucx/ucx.conf", prefix + "/etc/ucx.conf", std::string("/etc/ucx/ucx.conf")}) {
        if (!tree.has_file(path) || !seen.insert(tree.place_of(path)).second) {
            continue;
        }
        for (const tuned::Entry &entry : tuned::entries_in(tree.read(path))) {
            if (const std::string harm = tuned::harm_of(entry); !harm.empty()) {
                check.report(
                    tree.is_package() ? Severity::error : Severity::warning,
                    fmt::format("{}={} in line {} of {} {}", entry.name, entry.value, entry.line, path, harm),
                    "delete that line, which ucx-tune 1.0.0 wrote");
            }
        }
    }
});

} // namespace ucxkit::audit
