#include "elf/arm_level.h"
#include "elf/x86_level.h"
#include "facts/facts.h"

namespace audit {
namespace {

/// Programs and benchmark plug-ins may carry a vendor's runtime, which picks its code by CPU.
std::vector<const Binary *> libraries_for(const std::string &arch, const Install &install)
{
    std::vector<const Binary *> libraries;
    for (const Binary *binary : install.binaries()) {
        const std::string name = base_name(install.path_of(*binary));
        if (binary->arch == arch && starts_with(name, "libuc") && !starts_with(name, "libucx_")) {
            libraries.push_back(binary);
        }
    }
    return libraries;
}

Fact<std::string> from_x86_instructions(const Install &install)
{
    std::vector<std::string_view> pieces;
    Strings owners;
    for (const Binary *library : libraries_for("x86_64", install)) {
        pieces.insert(pieces.end(), library->code.begin(), library->code.end());
        owners.resize(pieces.size(), base_name(install.path_of(*library)));
    }
    const X86Level found = x86_level_of(pieces);
    if (found.level == 1) {
        return {"x86-64", "no instruction beyond it in the libraries and modules"};
    }
    return {"x86-64-v" + std::to_string(found.level), owners[found.piece] + " uses " + found.instruction};
}

Fact<std::string> from_arm_instructions(const Install &install)
{
    for (const Binary *library : libraries_for("aarch64", install)) {
        if (std::any_of(library->code.begin(), library->code.end(), needs_arm_lse)) {
            return {arm_lse_or_later, base_name(install.path_of(*library)) + " uses the atomics of Armv8.1"};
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

Fact<std::string> find_cpu_baseline(const Install &install)
{
    const Binary *ucs = install.library("ucs");
    const Binary &sample = ucs != nullptr ? *ucs : *install.binaries().front();
    const auto libraries = libraries_for(sample.arch, install);
    const bool knows_code = std::all_of(libraries.begin(), libraries.end(),
                                        [](const Binary *library) { return library->code_is_known; });
    if (sample.arch == "x86_64" && !can_decode_x86()) {
        return {std::nullopt, "this ucx-audit was built without Zydis"};
    }
    if (sample.arch == "x86_64" && knows_code) {
        return from_x86_instructions(install);
    }
    const Fact<std::string> stated = from_compiler_flags(sample);
    return !stated.value && sample.arch == "aarch64" && knows_code ? from_arm_instructions(install) : stated;
}

} // namespace audit
