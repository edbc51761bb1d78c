#include "elf/code.h"
#include "facts/facts.h"

namespace ucxkit::audit {
namespace {

/// By their file names. Benchmark plug-ins may carry a vendor's runtime, which picks its code by CPU.
Libraries judged_among(const Libraries &all, const std::string &arch)
{
    Libraries judged;
    for (const auto &[stem, binary] : all) {
        if (binary->arch == arch && !starts_with(stem, "ucx_")) {
            judged[binary->soname.empty() ? base_name(binary->file) : binary->soname] = binary;
        }
    }
    return judged;
}

Fact<std::string> from_x86_instructions(const Libraries &libraries)
{
    std::vector<std::string_view> pieces;
    Strings owners;
    for (const auto &[name, library] : libraries) {
        append(pieces, library->code);
        owners.resize(pieces.size(), name);
    }
    const X86Level found = x86_level_of(pieces);
    if (found.level == 1) {
        return {"x86-64", "no instruction beyond it in the libraries and modules"};
    }
    return {"x86-64-v" + std::to_string(found.level), owners[found.piece] + " uses " + found.instruction};
}

Fact<std::string> from_arm_instructions(const Libraries &libraries)
{
    for (const auto &[name, library] : libraries) {
        if (any_of(library->code, needs_arm_lse)) {
            return {arm_lse_or_later, name + " uses the atomics of Armv8.1"};
        }
    }
    return {"armv8-a", "the libraries and modules do without the atomics of Armv8.1"};
}

Fact<std::string> from_compiler_flags(const Binary &binary)
{
    Fact<std::string> fact{std::nullopt, "no debug information names a CPU, and the code is not decoded"};
    for (const std::string &flag : words(binary.producer().value_or(""))) {
        if (starts_with(flag, "-march=") || starts_with(flag, "-mcpu=")) {
            fact = {flag.substr(flag.find('=') + 1), "the debug information of libucs has " + flag};
        }
    }
    return fact;
}

} // namespace

Fact<std::string> find_cpu_baseline(const Libraries &libraries)
{
    const Binary &sample = *value_or(libraries, "ucs", libraries.begin()->second);
    const Libraries judged = judged_among(libraries, sample.arch);
    const bool knows_code = all_of(judged, [](const auto &library) { return library.second->code_is_known; });
    if (sample.arch == "x86_64" && !can_decode_x86()) {
        return {std::nullopt, "this ucx-audit was built without Zydis"};
    }
    if (sample.arch == "x86_64" && knows_code) {
        return from_x86_instructions(judged);
    }
    const Fact<std::string> stated = from_compiler_flags(sample);
    return !stated.value && sample.arch == "aarch64" && knows_code ? from_arm_instructions(judged) : stated;
}

} // namespace ucxkit::audit
