#include "checks/check.h"
#include "elf/code.h"

namespace ucxkit::audit {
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

const RegisteredCheck cpu_check("cpu", [](Check &check) {
    const Fact<std::string> &cpu = check.facts.cpu;
    const std::string &wanted = check.demands.cpu;
    if (wanted.empty()) {
        return check.skip("no --cpu given");
    }
    const auto limit = parse_baseline(wanted);
    // Stripping leaves a sound build with no more to show, so that is no reason to refuse it.
    const auto leave_unconfirmed = [&] {
        check.skip(cpu.evidence);
        check.report(Severity::warning, wanted + " cannot be confirmed: " + cpu.evidence,
                     "verify the libraries before they are stripped");
    };
    if (!cpu.value) {
        const bool lacks_decoder = check.facts.arch.value == "x86_64" && !can_decode_x86();
        return lacks_decoder ? check.cannot_judge(cpu.evidence) : leave_unconfirmed();
    }
    // Every aarch64 CPU has armv8-a, by whichever name it is asked for.
    const bool is_any_arm = check.facts.arch.value == "aarch64" && !limit;
    if (*cpu.value == wanted || (is_any_arm && cpu.value == "armv8-a")) {
        return;
    }
    if (cpu.value == arm_lse_or_later && (is_any_arm || contains(wanted, "+lse"))) {
        return leave_unconfirmed();
    }
    const auto found = parse_baseline(*cpu.value);
    if (!found || !limit) {
        check.cannot_judge("cannot compare " + wanted + " with " + *cpu.value +
                           "; name a level such as x86-64-v2");
    } else if (found->family != limit->family || found->generation > limit->generation) {
        check.error("needs " + *cpu.value + ", not " + wanted + " (" + cpu.evidence + ")",
                    "rebuild with --with-cpu=" + wanted +
                        ", and with no -march flag or --enable-optimizations");
    } else if (cpu.value == arm_lse_or_later) {
        leave_unconfirmed();
    }
});

} // namespace ucxkit::audit
