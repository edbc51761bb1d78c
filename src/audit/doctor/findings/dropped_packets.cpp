#include "doctor/checkup.h"

namespace ucxkit::audit {

const RegisteredFinding dropped_packets_finding(Topic::node, [](Checkup &checkup) {
    const std::string variable = "UCX_UD_VERBS_ETH_DGID_CHECK";
    const bool is_soft = any_of(checkup.node.adapters.value.value_or(std::vector<Adapter>()),
                                [](const Adapter &adapter) { return adapter.driver == software_driver; });
    const auto is_tried = [](const Transport &each) {
        return each.is_for_adapter() && !each.obstacle.value_or(Obstacle()).step;
    };
    if (is_soft && any_of(checkup.transports, is_tried) && checkup.minor < 19 && !checkup.is_off(variable)) {
        checkup.report(Severity::warning,
                       "this UCX drops the packets of Soft-RoCE, so connections over it time out",
                       "set " + variable + "=n");
    }
});

} // namespace ucxkit::audit
