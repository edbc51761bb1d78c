#pragma once

#include <string>
#include <vector>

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

} // namespace ucxkit::audit
