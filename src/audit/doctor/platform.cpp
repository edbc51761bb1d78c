// Whether the node can run the build at all. The evidence of each fact is a few words for the user.
#include "doctor/stages.h"

#include <fmt/format.h>

namespace ucxkit::audit {
namespace {

Fact<bool> judge_processor(const Processor &processor, const Libraries &libraries)
{
    constexpr int highest_x86_level = 4;
    if (!processor.features) {
        return {std::nullopt, "/proc/cpuinfo names no features"};
    }
    const int level = processor.x86_level();
    // Decoding the libraries takes longer than all the rest.
    if (level == highest_x86_level) {
        return {true, "this CPU has x86-64-v4, the highest level"};
    }
    const Fact<std::string> baseline = find_cpu_baseline(libraries);
    if (!baseline.value) {
        return {std::nullopt, baseline.evidence};
    }
    const std::string needs = "the build needs " + *baseline.value;
    if (starts_with(*baseline.value, "x86-64")) {
        const int needed = baseline.value == "x86-64" ? 1 : baseline.value->back() - '0';
        return {needed <= level, fmt::format("{}, and this CPU has x86-64{}", needs,
                                             level == 1 ? "" : fmt::format("-v{}", level))};
    }
    if (baseline.value == "armv8-a") {
        return {true, needs};
    }
    if (starts_with(*baseline.value, "armv") && !has(*processor.features, "atomics")) {
        return {false, needs + ", and this CPU lacks the atomics of Armv8.1"};
    }
    return {std::nullopt, needs + ", which cannot be compared with this CPU"};
}

Fact<bool> judge_glibc(const Subject &subject, const Libraries &libraries)
{
    const std::optional<Object> libc = subject.process.library("c");
    if (!libc) {
        return {std::nullopt, "there is no libc.so.6"};
    }
    std::string newest;
    for (const std::string_view version : libc->binary->versions) {
        if (starts_with(version, "GLIBC_2") && is_older(newest, std::string(version))) {
            newest = version;
        }
    }
    std::string needed = "2";
    for (const auto &library : libraries) {
        needed = std::max(needed, oldest_glibc_for(*library.second).number, is_older);
    }
    const std::string here = newest.substr(newest.find('_') + 1);
    return {!is_older(here, needed),
            fmt::format("the build needs glibc {}, and this has the symbols of {}", needed, here)};
}

} // namespace

void examine_platform(const Situation &situation, Diagnosis &diagnosis)
{
    const Subject &subject = situation.subject;
    diagnosis.version = situation.delivery.version;
    if (const auto ucp = subject.core("ucp")) {
        diagnosis.arch = ucp->binary->arch;
        diagnosis.libdir = directory_of(subject.system->files().real_path(ucp->path).value_or(ucp->path));
    }
    if (const Libraries &libraries = situation.delivery.libraries; !libraries.empty()) {
        diagnosis.multi_thread = find_switches(libraries, diagnosis.version).multi_thread.value;
        diagnosis.cpu_suffices = judge_processor(situation.node.processor, libraries);
        diagnosis.glibc_suffices = judge_glibc(subject, libraries);
    }
}

} // namespace ucxkit::audit
