#pragma once

#include "doctor/delivery.h"
#include "doctor/host/node.h"
#include "facts/vocabulary.h"

namespace ucxkit::audit {

/// All that the steps after loads, and the findings, look at.
struct Situation {
    const Node &node;
    const Subject &subject;
    const Delivery &delivery;
    const Settings &settings;
    const Vocabulary &vocabulary;
    /// The 22 of UCX 1.22.
    int minor;

    /// False if this UCX's tables of variables cannot be read.
    bool knows_variables() const { return vocabulary.find("UCX_TLS") != nullptr; }

    /// The setting, or else UCX's default; "" if this UCX has no such variable.
    std::string value_of(const std::string &name) const
    {
        const Variable *variable = vocabulary.find(name);
        return variable == nullptr              ? ""
               : settings.find(name) != nullptr ? settings.find(name)->value
                                                : variable->default_value;
    }
};

} // namespace ucxkit::audit
