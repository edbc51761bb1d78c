#include "elf/x86_level.h"
#include "facts/facts.h"

namespace audit {
namespace {

Fact<std::string> from_instructions(const Install &install)
{
    std::vector<std::string_view> pieces;
    Strings owners;
    for (const Binary *binary : install.binaries()) {
        // Programs and benchmark plug-ins may carry a vendor's runtime, which picks its code by CPU.
        const std::string name = base_name(install.path_of(*binary));
        if (binary->arch == "x86_64" && starts_with(name, "libuc") && !starts_with(name, "libucx_")) {
            pieces.insert(pieces.end(), binary->code.begin(), binary->code.end());
            owners.resize(pieces.size(), name);
        }
    }
    const X86Level found = x86_level_of(pieces);
    if (found.level == 1) {
        return {"x86-64", "no instruction beyond it in the libraries and modules"};
    }
    return {"x86-64-v" + std::to_string(found.level), owners[found.piece] + " uses " + found.instruction};
}

Fact<std::string> from_compiler_flags(const Binary &binary)
{
    Fact<std::string> fact{std::nullopt, "only x86-64 is decoded, and no debug information names a CPU"};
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
    if (sample.arch == "x86_64" && !can_decode_x86()) {
        return {std::nullopt, "this ucx-audit was built without Zydis"};
    }
    return sample.arch == "x86_64" ? from_instructions(install) : from_compiler_flags(sample);
}

} // namespace audit
