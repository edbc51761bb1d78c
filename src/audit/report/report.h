#pragma once

#include "abi/compare.h"
#include "checks/check.h"
#include "doctor/cluster/census.h"
#include "doctor/diagnosis.h"
#include "loader/program_loading.h"

namespace ucxkit::audit {

/// What a command found. Each command fills its own parts.
struct Report {
    std::optional<Facts> facts;
    std::vector<CheckResult> checks;
    std::optional<abi::Comparison> comparison;
    std::optional<ProgramLoading> loading;
    std::optional<Diagnosis> diagnosis;
    std::vector<NodeGroup> groups;
    std::optional<PairSummary> pairs;
    Findings findings;
    std::string saved;
    bool undecided = false;
};

struct Style {
    bool colour = false;
    /// Show each fact's evidence, and the notes of an ABI comparison.
    bool explain = false;
};

std::string as_text(const Report &report, Style style);
std::string as_json(const Report &report);

} // namespace ucxkit::audit
