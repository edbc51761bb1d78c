#pragma once

#include "ranges.h"

#include <string>

namespace ucxkit::audit {

enum class Severity { note, warning, error };

struct Finding {
    std::string check;
    Severity severity;
    std::string message;
    std::string remedy;
};

using Findings = std::vector<Finding>;

inline const char *name_of(Severity severity)
{
    return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

inline bool has_at_least(const Findings &findings, Severity least)
{
    return any_of(findings, [&](const Finding &finding) { return finding.severity >= least; });
}

/// Several programs or modules may meet the same fault.
inline void add_once(Findings &findings, const Finding &finding)
{
    if (none_of(findings, [&](const Finding &other) { return other.message == finding.message; })) {
        findings.push_back(finding);
    }
}

} // namespace ucxkit::audit
