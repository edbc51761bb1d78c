#include "checks/check.h"

namespace audit {
namespace {

struct Baseline {
    std::string family;
    double generation = 0;
};

/// x86-64-v3, armv8.2-a+lse and power9 each have a place in a series.
std::optional<Baseline> parse_baseline(const std::string &name)
{
    if (name == "x86-64") {
        return Baseline{"x86-64-v", 1};
    }
    for (const std::string family : {"x86-64-v", "armv", "power"}) {
        if (starts_with(name, family) && is_digit(name[family.size()])) {
            return Baseline{family, strtod(name.c_str() + family.size(), nullptr)};
        }
    }
    return std::nullopt;
}

} // namespace

void check_cpu(Check &check)
{
    const Fact<std::string> &cpu = check.facts.cpu;
    const std::string &wanted = check.demands.cpu;
    if (wanted.empty()) {
        return check.skip("no --cpu given");
    }
    if (!cpu.value) {
        return check.cannot_judge(cpu.evidence);
    }
    if (*cpu.value == wanted) {
        return;
    }
    const auto found = parse_baseline(*cpu.value);
    const auto limit = parse_baseline(wanted);
    if (!found || !limit) {
        check.cannot_judge("cannot compare " + wanted + " with " + *cpu.value +
                           "; name a level such as x86-64-v2");
    } else if (found->family != limit->family || found->generation > limit->generation) {
        check.error("needs " + *cpu.value + ", not " + wanted + " (" + cpu.evidence + ")",
                    "rebuild with --with-cpu=" + wanted +
                        ", and with no -march flag or --enable-optimizations");
    }
}

} // namespace audit
