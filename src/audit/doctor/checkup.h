#pragma once

#include "doctor/reach.h"
#include "doctor/selection.h"

#include <fmt/format.h>

/// What the files in findings/ build on.
namespace ucxkit::audit {

enum class Topic {
    /// Looked at only if UCX loads.
    settings,
    /// Those settings that matter even if this UCX does not load.
    conf_files,
    /// Looked at last, when the verdict on each transport stands.
    node
};

/// What the function for one finding reads, and where it reports.
class Checkup : public Situation {
public:
    Checkup(const Situation &situation, Topic topic, Diagnosis &diagnosis)
        : Situation(situation), transports(diagnosis.transports), topic_(topic), diagnosis_(diagnosis)
    {
    }

    void report(Severity severity, const std::string &message, const std::string &remedy)
    {
        diagnosis_.findings.push_back(
            {topic_ == Topic::node ? "node" : "settings", severity, message, remedy});
    }

    /// For a setting with which UCX does not start.
    void stop_transports(const Obstacle &obstacle)
    {
        for (Transport &transport : diagnosis_.transports) {
            transport.stop(obstacle);
        }
    }

    const Transports &transports;

private:
    Topic topic_;
    Diagnosis &diagnosis_;
};

/// One of these in its file makes a finding known. They run in the order of the lines in units/doctor.cpp.
struct RegisteredFinding {
    RegisteredFinding(Topic topic, void (*look)(Checkup &)) : topic(topic), look(look)
    {
        all.push_back(this);
    }

    Topic topic;
    void (*look)(Checkup &);
    static inline std::vector<const RegisteredFinding *> all;
};

} // namespace ucxkit::audit
