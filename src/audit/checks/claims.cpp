#include "checks/check.h"

namespace ucxkit::audit {

const RegisteredCheck claims_check("claims", [](Check &check) {
    const Facts &facts = check.facts;
    if (facts.claims.empty()) {
        return check.skip("no configure line and no build record");
    }
    std::map<std::string, std::optional<std::string>> evidence{
        {"version", facts.version.value}, {"max_log_level", facts.switches.max_log_level.value}};
    for (const auto &[name, member] : boolean_switches) {
        if (const auto &value = (facts.switches.*member).value) {
            evidence[name] = *value ? "on" : "off";
        }
    }
    for (const Claim &claim : facts.claims) {
        for (const auto &[name, claimed] : claim.values) {
            const std::optional<std::string> &found = evidence[name];
            if (found && *found != claimed) {
                check.report(Severity::warning,
                             claim.source + " says " + name + " is " + claimed + ", but the libraries say " +
                                 *found,
                             "trust the libraries; if they were replaced alone, reinstall all of UCX");
            }
        }
    }
});

} // namespace ucxkit::audit
